import { type ClusterChange, ClusterFollower, findChanges } from '@driftgraph/clustering';
import { checkInteger, createPacer, type RunOptions } from '@driftgraph/core';
import type { TemporalGraph } from '@driftgraph/temporal-graph';
import { carryOver } from './carry.ts';
import { filterWindows } from './filtering.ts';
import { linkWindows } from './links.ts';
import { createSilenceFilter } from './silence.ts';
import { smoothWindows } from './smoothing.ts';
import { cutWindows, presenceOf, type WindowOptions } from './windows.ts';

export interface TrackOptions extends WindowOptions, RunOptions {
  /** The most communities that a window may have. Default `auto`. */
  clusters?: number | 'auto';
  /** Find each window's communities from the events up to its end only. Default false. */
  causal?: boolean;
  /** The final passes over all nodes, whose votes decide. Default 21, or 11 for each window if causal. */
  epochs?: number;
}

export interface TrackedWindow {
  readonly start: number;
  readonly end: number;
  readonly eventCount: number;
  /** Each node's community, or −1 before its first event and after its last. */
  readonly assignments: Int32Array;
}

export interface TrackedChange extends ClusterChange {
  /** The first window in which it shows. */
  readonly window: number;
}

export interface CommunityTimeline {
  readonly windows: readonly TrackedWindow[];
  /** In time order. */
  readonly changes: readonly TrackedChange[];
  /** The number of ids, over all windows. */
  readonly clusterCount: number;
  /** The node's community in each window, or undefined for an unknown id. */
  pathOf(id: string): number[] | undefined;
}

const PROGRESS_STEPS = 100;

/**
 * Each node's community in each window, under ids that persist, and what changed between windows.
 *
 * @example const { windows, changes } = await trackCommunities(graph, { windows: 12 })
 */
export async function trackCommunities(
  graph: TemporalGraph,
  options: TrackOptions,
): Promise<CommunityTimeline> {
  const { clusters = 'auto', causal = false, seed = 0, threads, signal } = options;
  const mostClusters =
    clusters === 'auto' ? Infinity : checkInteger('clusters', clusters, 1, graph.nodeCount);
  checkInteger('seed', seed, 0, 2 ** 32 - 1);
  const epochs = checkInteger('epochs', options.epochs ?? (causal ? 11 : 21));
  const cuts = cutWindows(graph, options);
  const pace = createPacer(options);
  const pause = (share: number) =>
    pace({ phase: 'tracking', done: Math.floor(share * PROGRESS_STEPS), total: PROGRESS_STEPS });
  const presence = presenceOf(graph, cuts, causal);
  const links = linkWindows(graph, cuts);
  const task = {
    links,
    presence,
    windowCount: cuts.length,
    clusters,
    epochs,
    seed,
    threads,
    signal,
    pause,
  };

  const follower = new ClusterFollower();
  const windows: TrackedWindow[] = [];
  const changes: TrackedChange[] = [];
  const hideSilent = createSilenceFilter(graph);
  let livedBefore: Int32Array | undefined;
  for await (const found of causal ? filterWindows(task) : smoothWindows(task)) {
    const window = windows.length;
    const { start, end, firstEvent, endEvent } = cuts[window];
    const before = windows.at(-1)?.assignments;
    const isListed = (node: number) =>
      presence.first[node] <= window && window <= presence.last[node];
    const isEmpty = endEvent === firstEvent;
    const news = (isEmpty && before ? before : found).map((id, node) => (isListed(node) ? id : -1));
    // An empty window repeats the one before, and does not count as time passed for the ids.
    const assignments = isEmpty
      ? news
      : follower.next(carryOver(news, before, isListed, mostClusters));
    windows.push({ start, end, eventCount: endEvent - firstEvent, assignments });
    const living = causal ? hideSilent(assignments, cuts[window]) : assignments;
    for (const change of findChanges(livedBefore ?? living, living))
      changes.push({ window, ...change });
    livedBefore = living;
  }
  await pause(1);
  return {
    windows,
    changes,
    clusterCount: follower.idCount,
    pathOf(id) {
      const node = graph.indexOf(id);
      return node < 0 ? undefined : windows.map(({ assignments }) => assignments[node]);
    },
  };
}
