import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Random } from '@driftgraph/core';
import { readEvents, summariseGraph } from '@driftgraph/datasets';
import { fitDecrl } from '@driftgraph/decrl';
import { scoreClustering } from '@driftgraph/eval';
import { forecastLinks } from '@driftgraph/forecast';
import { loadBackbone, loadModel } from '@driftgraph/runner';
import { runSweep } from '@driftgraph/runner/sweep';
import { fitTgc, trackCommunities } from '@driftgraph/tgc';
import { runCli } from '../harness.ts';
import { eventsIn, factsIn, graphOf, writeEvents, writeTable } from './inputs.ts';

/** One job, done in two ways. */
interface Job {
  readonly library: () => unknown;
  readonly command: (string | number)[];
}

interface Feature {
  /** The rows of the usual input. */
  readonly usual: number;
  /** The work is done in a second process, so the command's own peak memory says nothing. */
  readonly worksInChild?: boolean;
  /** Does what is not timed, such as writing the input into `folder`. */
  readonly prepare: (folder: string, rows: number) => Job | Promise<Job>;
}

/** The networks' default epochs depend on the input, which would hide how their time grows. */
const EPOCHS = 2;
const WINDOWS = 10;

const into = (folder: string) => ['--out', join(folder, 'run')];

const clusterWith = (name: string, usual: number, epochs?: number): Feature => ({
  usual,
  async prepare(folder, rows) {
    const { graph, path } = eventsIn(folder, rows);
    const backbone = name === 'none' ? name : await loadBackbone(name);
    const flags = epochs ? ['--epochs', epochs] : [];
    return {
      library: () => fitTgc(graph, { backbone, epochs }),
      command: ['cluster', path, '--backbone', name, ...flags, ...into(folder)],
    };
  },
});

export const FEATURES: Record<string, Feature> = {
  inspect: {
    usual: 200_000,
    prepare(folder, rows) {
      const { path } = eventsIn(folder, rows);
      return {
        library: async () => summariseGraph(await readEvents(path)),
        command: ['inspect', path],
      };
    },
  },
  'cluster-none': clusterWith('none', 200_000),
  'cluster-htne': clusterWith('htne', 20_000),
  'cluster-tgn': clusterWith('tgn', 2000, EPOCHS),
  'cluster-trend': clusterWith('trend', 2000, EPOCHS),
  update: {
    usual: 20_000,
    async prepare(folder, rows) {
      const { graph } = graphOf(rows);
      const [earlier, later] = [graph.slice(0, 0.9 * rows), graph.slice(0.9 * rows)];
      const saved = join(folder, 'saved');
      runCli('cluster', writeEvents(folder, 'earlier.csv', earlier), '--out', saved);
      const path = writeEvents(folder, 'later.csv', later);
      const [model, events] = [await loadModel(saved), await readEvents(path)];
      return { library: () => model.update(events), command: ['update', saved, path] };
    },
  },
  track: {
    usual: 20_000,
    prepare(folder, rows) {
      const { graph, path } = eventsIn(folder, rows);
      return {
        library: () => trackCommunities(graph, { windows: WINDOWS }),
        command: ['track', path, '--windows', WINDOWS, ...into(folder)],
      };
    },
  },
  score: {
    usual: 50_000,
    prepare(folder, rows) {
      const random = new Random(1);
      const truth = Array.from({ length: rows }, () => random.below(20));
      const found = truth.map((label) => (random.next() < 0.8 ? label : random.below(25)));
      const paths = Object.entries({ found, truth }).map(([name, labels]) => {
        const lines = labels.map((label, node) => [`n${node}`, label]);
        return writeTable(folder, `${name}.csv`, ['node', 'label'], lines);
      });
      return { library: () => scoreClustering(truth, found), command: ['score', ...paths] };
    },
  },
  links: {
    usual: 10_000,
    prepare(folder, rows) {
      const { graph, path } = eventsIn(folder, rows);
      return { library: () => forecastLinks(graph), command: ['links', path] };
    },
  },
  'forecast-train': {
    usual: 2000,
    prepare(folder, rows) {
      const { facts, path } = factsIn(folder, rows);
      return {
        library: () => fitDecrl(facts, { epochs: EPOCHS }),
        command: ['forecast', 'train', path, '--epochs', EPOCHS, ...into(folder)],
      };
    },
  },
  'forecast-predict': {
    usual: 2000,
    async prepare(folder, rows) {
      const { facts, path } = factsIn(folder, rows);
      const saved = join(folder, 'saved');
      runCli('forecast', 'train', path, '--epochs', 1, '--out', saved);
      const { model } = await fitDecrl(facts, { epochs: 1 });
      const subject = facts.entityNames[facts.subjects[0]];
      const object = facts.entityNames[facts.objects[0]];
      return {
        library: () => model.predict({ subject, object }),
        command: ['forecast', 'predict', saved, '--subject', subject, '--object', object],
      };
    },
  },
  sweep: {
    usual: 2000,
    worksInChild: true,
    prepare(folder, rows) {
      eventsIn(folder, rows);
      const path = join(folder, 'grid.json');
      const grid = { data: ['events.csv'], options: { history: [1, 3] }, seeds: [1, 2] };
      writeFileSync(path, JSON.stringify(grid));
      return { library: () => runSweep(path), command: ['sweep', path] };
    },
  },
};
