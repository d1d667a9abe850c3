import {
  filterWindows,
  renameResults,
  smoothWindows,
  type WeighedChange,
  type Window,
  widenResult,
} from '@driftgraph/clustering/internal';
import {
  checkInteger,
  checkOptions,
  InputError,
  type OptionNames,
  RUN_OPTIONS,
  type RunOptions,
} from '@driftgraph/core';
import {
  asGraph,
  type GraphInput,
  mergeGraphs,
  type TemporalGraph,
} from '@driftgraph/temporal-graph';
import { checkSameClock } from './same-clock.ts';
import {
  snapshotTimeline,
  type TimelineParts,
  type TimelineSnapshot,
  type TrackSettings,
  timelinePartsOf,
} from './timeline-parts.ts';
import { cutWindows, type WindowOptions, windowsBetween } from './windows.ts';

export interface TrackOptions extends WindowOptions, RunOptions {
  /** The most communities that a window may have. Default `auto`. */
  clusters?: number | 'auto';
  /** Find each window's communities from the events up to its end only. Default false. */
  causal?: boolean;
  /** The most passes over all nodes between two rounds of merges and splits. Default 4. */
  epochs?: number;
}

export const TRACK_OPTIONS: OptionNames<TrackOptions> = {
  ...RUN_OPTIONS,
  windows: true,
  every: true,
  origin: true,
  timeZone: ['tz', 'zone'],
  clusters: ['k', 'nClusters', 'communities'],
  causal: true,
  epochs: true,
};

export interface TrackedWindow {
  readonly start: number;
  readonly end: number;
  readonly eventCount: number;
  /** Each node's community, or −1 before its first event and after its last. */
  readonly assignments: Int32Array;
  /** The probability of each node's community. */
  readonly confidence: Float32Array;
}

export interface TrackedChange extends WeighedChange {
  /** The first window in which it shows. */
  readonly window: number;
}

export interface CommunityTimeline {
  readonly graph: TemporalGraph;
  readonly settings: TrackSettings;
  readonly windows: readonly TrackedWindow[];
  /** In time order. */
  readonly changes: readonly TrackedChange[];
  /** The number of ids, over all windows. */
  readonly clusterCount: number;
  readonly hasStructure: boolean;
  /** The node's community in each window, or undefined for an unknown id. */
  pathOf(id: string): number[] | undefined;
  /** The timeline with these events too, under the same ids. If it is causal, all windows but its last stay as they are. */
  withEvents(events: GraphInput, options?: Omit<RunOptions, 'seed'>): Promise<CommunityTimeline>;
  snapshot(): TimelineSnapshot;
}

async function track(
  graph: TemporalGraph,
  windows: Window[],
  settings: TrackSettings,
  run: RunOptions,
  before?: TimelineParts,
): Promise<TimelineParts> {
  const { clusters, epochs: passes, seed } = settings;
  const { threads, onProgress, signal } = run;
  const options = {
    threads,
    onProgress,
    signal,
    seed,
    passes,
    mostClusters: clusters === 'auto' ? Infinity : clusters,
  };
  const edges = [...windows.map(({ start }) => start), windows[windows.length - 1].end];
  if (settings.causal) {
    const finished = before?.results
      .slice(0, -1)
      .map((result) => widenResult(result, graph.nodeCount));
    return {
      graph,
      settings,
      edges,
      ...(await filterWindows(graph, windows, options, finished, before?.memory)),
    };
  }
  const { results, hasStructure } = await smoothWindows(graph, windows, options);
  const skipped = before ? windows.findIndex(({ end }) => end > before.edges[0]) : 0;
  return {
    graph,
    settings,
    edges,
    hasStructure,
    results: before ? renameResults(before.results, results, skipped) : results,
  };
}

async function extend(
  before: TimelineParts,
  events: TemporalGraph,
  run: RunOptions,
): Promise<TimelineParts> {
  const { settings, edges } = before;
  checkSameClock(before.graph, events);
  const { graph } = mergeGraphs(before.graph, events);
  if (graph === before.graph) return before;
  if (settings.every === 0)
    throw new InputError('The one window of this run has no length, so none can follow it.');
  let { windows } = await cutWindows(graph, settings);
  // The last of equal windows holds its end, until there is something after it.
  if (graph.end === edges.at(-1) && graph.end === before.graph.end) {
    windows = windowsBetween(graph, [
      ...windows
        .filter(({ end }) => end - graph.end < Number(settings.every) / 2)
        .map(({ start }) => start),
      graph.end,
    ]);
  }
  if (!settings.causal) return track(graph, windows, settings, run, before);
  const lastStart = edges[edges.length - 2];
  const later = windows
    .filter(({ start, end }) => start + end > 2 * lastStart)
    .map(({ end }) => end);
  return track(
    graph,
    windowsBetween(graph, [...edges.slice(0, -1), ...later]),
    settings,
    run,
    before,
  );
}

function timelineOf(parts: TimelineParts): CommunityTimeline {
  const { graph, settings, edges, results, hasStructure } = parts;
  const windows = windowsBetween(graph, edges).map(
    ({ start, end, firstEvent, endEvent }, window) => {
      const { assignments, confidence } = results[window];
      return { start, end, eventCount: endEvent - firstEvent, assignments, confidence };
    },
  );
  return {
    graph,
    settings,
    windows,
    changes: results.flatMap(({ changes }, window) =>
      changes.map((change) => ({ window, ...change })),
    ),
    clusterCount:
      1 +
      results.reduce(
        (most, { assignments }) => assignments.reduce((a, b) => Math.max(a, b), most),
        -1,
      ),
    hasStructure,
    pathOf(id) {
      const node = graph.indexOf(id);
      return node < 0 ? undefined : windows.map(({ assignments }) => assignments[node]);
    },
    async withEvents(events, options = {}) {
      checkOptions('withEvents', options, RUN_OPTIONS);
      return timelineOf(
        await extend(parts, asGraph('withEvents', events, graph.directed), options),
      );
    },
    snapshot: () => snapshotTimeline(parts),
  };
}

export const restoreTimeline = (snapshot: TimelineSnapshot): CommunityTimeline =>
  timelineOf(timelinePartsOf(snapshot));

/**
 * Each node's community in each window, under ids that persist, and what changed between windows.
 *
 * @example const { windows, changes } = await trackCommunities(graph, { windows: 12 })
 */
export async function trackCommunities(
  events: GraphInput,
  options: TrackOptions,
): Promise<CommunityTimeline> {
  checkOptions('trackCommunities', options, TRACK_OPTIONS);
  const graph = asGraph('trackCommunities', events);
  const { clusters = 'auto', causal = false, seed = 0 } = options;
  if (clusters !== 'auto') checkInteger('clusters', clusters, 1, graph.nodeCount);
  const epochs = checkInteger('epochs', options.epochs ?? 4);
  const { windows, grid } = await cutWindows(graph, options);
  return timelineOf(
    await track(graph, windows, { ...grid, clusters, causal, epochs, seed }, options),
  );
}
