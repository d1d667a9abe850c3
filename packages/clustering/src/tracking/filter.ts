// Causal tracking: each window's communities from the events before its end.
import { deriveSeed, Random } from '@driftgraph/core';
import type { Work } from '@driftgraph/core/internal';
import { createControl } from '@driftgraph/kernels/internal';
import type { TemporalGraph } from '@driftgraph/temporal-graph';
import { guessAmong } from '../blocks/posteriors.ts';
import { clusterSizes } from './flows.ts';
import { type Memory, refitRecent } from './recent-fit.ts';
import { createSilenceFilter } from './silence.ts';
import { countClusters, type Tracked, type TrackingOptions } from './smooth.ts';
import { evidenceOfSilence, weighChanges } from './weigh-changes.ts';
import type { Window, WindowResult } from './window.ts';

/** A fit looks back over this many events for each node, and over at least this many windows with any. */
const HORIZON_EVENTS = 24;
const HORIZON_WINDOWS = 6;
/** A new fit waits until this share of its events are new, which keeps the work linear in the windows. */
const LEAST_NEWS = 1 / 16;

const NO_MEMORY: Memory = { idCount: 1, lastFit: -1, stepStarts: [], steps: [] };

function horizonOf(windows: readonly Window[], window: number, nodes: number): number {
  let first = window;
  for (let busy = 0; first > 0; first--) {
    busy += +(windows[first].endEvent > windows[first].firstEvent);
    if (
      busy >= HORIZON_WINDOWS &&
      windows[window].endEvent - windows[first].firstEvent >= HORIZON_EVENTS * nodes
    )
      break;
  }
  return first;
}

/** The window before, with each newcomer in the community of a partner, or else in the largest. Either is a guess. */
function carryOn(
  { sources, targets, nodeCount }: TemporalGraph,
  { firstEvent, endEvent }: Window,
  before?: WindowResult,
) {
  const assignments = new Int32Array(nodeCount).fill(-1);
  const confidence = new Float32Array(nodeCount);
  assignments.set(before?.assignments ?? []);
  confidence.set(before?.confidence ?? []);
  const sizes = clusterSizes(assignments);
  const largest = sizes.reduce((most, size, id) => (size > sizes[most] ? id : most), 0);
  const guess = guessAmong(sizes.filter(Boolean).length || 1);
  const place = (node: number, partner: number) => {
    if (assignments[node] >= 0) return;
    assignments[node] = assignments[partner] < 0 ? largest : assignments[partner];
    confidence[node] = guess;
  };
  for (let event = firstEvent; event < endEvent; event++) {
    place(sources[event], targets[event]);
    place(targets[event], sources[event]);
  }
  return { assignments, confidence };
}

/** Goes on from the `finished` windows. Returns too the memory from before the last window, which later events may still reach. */
export async function filterWindows(
  graph: TemporalGraph,
  windows: readonly Window[],
  options: TrackingOptions,
  finished: readonly WindowResult[] = [],
  remembered: Memory = NO_MEMORY,
): Promise<Tracked & { memory: Memory }> {
  const control = createControl(options, 'tracking', windows.length);
  const results = [...finished];
  let memory = remembered;
  const hideSilent = createSilenceFilter(graph);
  let living = results
    .map(({ assignments }, window) => hideSilent(assignments, windows[window]))
    .at(-1);

  function* advance(window: number): Work<WindowResult> {
    const { endEvent } = windows[window];
    const carried = carryOn(graph, windows[window], results.at(-1));
    const first = horizonOf(
      windows,
      window,
      clusterSizes(carried.assignments).reduce((a, b) => a + b, 0),
    );
    const news = endEvent - (windows[memory.lastFit]?.endEvent ?? 0);
    const isDue =
      endEvent > windows[window].firstEvent &&
      news >= LEAST_NEWS * (endEvent - windows[first].firstEvent);
    const random = new Random(deriveSeed(options.seed ?? 0, window));
    const fit = isDue
      ? yield* refitRecent(graph, windows, first, window, carried, memory, options, random)
      : undefined;
    memory = fit?.memory ?? memory;
    const { assignments, confidence } = fit ?? carried;

    // A node whose label differs without a change behind it was wrong before, so it has not moved.
    const before = new Int32Array(graph.nodeCount).fill(-1);
    before.set(living ?? []);
    const corrected = before.map((id, node) =>
      id < 0 || fit?.arrivals.has(node) ? id : assignments[node],
    );
    const isFirst = !living;
    living = hideSilent(assignments, windows[window]);
    const earlier = { assignments: corrected, confidence };
    const changes = isFirst
      ? []
      : weighChanges(
          earlier,
          { assignments: living, confidence },
          {
            ofNode: (node) => fit?.arrivals.get(node) ?? 0,
            ofSilence: (id, kind) =>
              kind === 'death'
                ? Infinity
                : evidenceOfSilence(
                    tiesOf(graph, windows[window], assignments, id),
                    windows[window].firstEvent / endEvent,
                    (window + 1) * memory.idCount,
                  ),
          },
        );
    return { assignments, confidence, changes };
  }

  let beforeLast = memory;
  for (let window = results.length; window < windows.length; window++) {
    beforeLast = memory;
    results.push(await control.perform(advance(window), 1));
  }
  await control.finish();
  return {
    results,
    memory: beforeLast,
    hasStructure: results.some(({ assignments }) => countClusters(assignments) > 1),
  };
}

/** The pairs within a community that meet in a window. */
function tiesOf(
  { sources, targets, nodeCount }: TemporalGraph,
  { firstEvent, endEvent }: Window,
  assignments: Int32Array,
  id: number,
): number {
  const pairs = new Set<number>();
  for (let event = firstEvent; event < endEvent; event++) {
    const [a, b] = [sources[event], targets[event]];
    if (assignments[a] === id && assignments[b] === id)
      pairs.add(Math.min(a, b) * nodeCount + Math.max(a, b));
  }
  return pairs.size;
}
