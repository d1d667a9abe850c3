import { readEvents } from '@driftgraph/datasets';
import { trackCommunities } from '@driftgraph/tgc';
import { type Feature, type Features, into } from './feature.ts';
import { eventsIn, laterEventsIn, savedRun } from './inputs.ts';

const WINDOWS = 10;

const trackWith = (causal: boolean, usual: number): Feature => ({
  usual,
  prepare(folder, rows) {
    const { graph, path } = eventsIn(folder, rows);
    const flags = causal ? ['--causal'] : [];
    return {
      library: () => trackCommunities(graph, { windows: WINDOWS, causal }),
      command: ['track', path, '--windows', WINDOWS, ...flags, ...into(folder)],
    };
  },
});

export const TRACKING_FEATURES: Features = {
  track: trackWith(false, 20_000),
  'track-causal': trackWith(true, 10_000),
  'track-update': {
    usual: 10_000,
    async prepare(folder, rows) {
      const { earlier, later } = laterEventsIn(folder, rows);
      const saved = savedRun(folder, 'track', earlier, '--windows', WINDOWS);
      const timeline = await trackCommunities(await readEvents(earlier), { windows: WINDOWS });
      const events = await readEvents(later);
      return { library: () => timeline.withEvents(events), command: ['update', saved, later] };
    },
  },
};
