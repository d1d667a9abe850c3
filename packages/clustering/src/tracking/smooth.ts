import { deriveSeed, Random, type RunOptions } from '@driftgraph/core';
import { openEndedPause, perform, type Work } from '@driftgraph/core/internal';
import type { TemporalGraph } from '@driftgraph/temporal-graph';
import type { Communities } from '../blocks/communities.ts';
import { findCommunities } from '../blocks/find-communities.ts';
import { lookUp } from '../blocks/partition.ts';
import { type Cells, cellsOf } from './cells.ts';
import { ClusterFollower } from './cluster-follower.ts';
import { type CellFit, fitCells } from './fit-cells.ts';
import { clusterSizes } from './flows.ts';
import { followCells } from './follow-cells.ts';
import type { ClusterChange } from './life-cycle.ts';
import { evidenceOfSilence, weighChanges } from './weigh-changes.ts';
import { presenceOf, type Window, type WindowResult } from './window.ts';

/** About what a search counts, which sets the pace of its progress. */
const ITEMS_PER_CELL = 200;

export interface TrackingOptions extends RunOptions {
  /** The most communities in a window. */
  readonly mostClusters: number;
  /** The most passes over the nodes in each round. */
  readonly passes: number;
}

export interface Tracked {
  readonly results: readonly WindowResult[];
  readonly hasStructure: boolean;
}

const ROUNDS = 4;

export const countClusters = (assignments: Int32Array): number =>
  clusterSizes(assignments).filter(Boolean).length;

/** Each window's communities under lasting ids, and the changes between them. */
function* readWindows(
  graph: TemporalGraph,
  windows: readonly Window[],
  cells: Cells,
  fit: CellFit,
): Work<WindowResult[]> {
  const { last } = presenceOf(graph, windows);
  const { labels, certainty } = fit;
  const follower = new ClusterFollower();
  const found: (Omit<WindowResult, 'changes'> & { arrivals: Map<number, number> })[] = [];
  const ties: number[] = [];
  const seen = new Int32Array(graph.nodeCount).fill(-1);
  for (const current of followCells(cells, fit, windows.length)) {
    const window = found.length;
    const listed = current.map((cell, node) =>
      cell < 0 || last[node] < window ? -1 : labels[cell],
    );
    const assignments = follower.next(listed);
    const confidence = new Float32Array(graph.nodeCount);
    const arrivals = new Map<number, number>();
    for (let node = 0; node < listed.length; node++) {
      const [cell, id] = [current[node], assignments[node]];
      if (id < 0) continue;
      confidence[node] = certainty.labels[cell];
      if (cell === seen[node]) continue;
      ties[id] = (ties[id] ?? 0) + (cells.ties.offsets[cell + 1] - cells.ties.offsets[cell]) / 2;
      if (labels[cell] !== labels[seen[node]]) arrivals.set(node, certainty.arrivals[cell]);
      seen[node] = cell;
    }
    found.push({ assignments, confidence, arrivals });
    yield;
  }
  const results: WindowResult[] = [];
  for (const [window, { arrivals, ...membership }] of found.entries()) {
    const earlier = windows[window].firstEvent / graph.eventCount;
    const changes = weighChanges(found[window - 1] ?? membership, membership, {
      ofNode: (node) => arrivals.get(node) ?? 0,
      ofSilence: (id, kind) =>
        evidenceOfSilence(
          ties[id] ?? 0,
          kind === 'birth' ? earlier : 1 - earlier,
          windows.length * ties.length,
        ),
    });
    results.push({ ...membership, changes });
    yield;
  }
  return results;
}

/** One search. It begins with the communities of the whole log, and departs from them where the times say so. */
async function search(
  graph: TemporalGraph,
  windows: readonly Window[],
  cells: Cells,
  { mostClusters, passes, ...run }: TrackingOptions,
): Promise<Tracked> {
  const track = async (whole: Communities) => {
    const pause = openEndedPause(run, 'tracking', ITEMS_PER_CELL * cells.nodes.length);
    const start = { labels: lookUp(whole.assignments, cells.nodes), count: whole.clusterCount };
    const rounds = cells.stepCount > 1 ? ROUNDS : 0;
    const plan = { rounds, passes, splits: whole.savesMost ? 'all' : 'none' } as const;
    const fit = await perform(
      fitCells(cells, start, plan, new Random(deriveSeed(run.seed ?? 0, 2))),
      pause,
    );
    if (rounds === 0)
      fit.certainty.labels.set(Array.from(cells.nodes, (node) => whole.confidence[node]));
    const results = await perform(readWindows(graph, windows, cells, fit), pause);
    await pause(Infinity);
    return {
      results,
      hasStructure: whole.hasStructure || fit.labels.some((label) => label >= start.count),
    };
  };
  const tracked = await track(await findCommunities(graph, run));
  if (tracked.results.every(({ assignments }) => countClusters(assignments) <= mostClusters))
    return tracked;
  return track(await findCommunities(graph, { ...run, clusters: mostClusters }));
}

/** A change that only one of two searches finds is half as likely as either makes it. */
function pool(own: WindowResult, other: WindowResult): WindowResult {
  const keyOf = ({ kind, node }: ClusterChange) => node ?? kind;
  const seconds = new Map(other.changes.map((change) => [keyOf(change), change.confidence]));
  const changes = own.changes.map((change) => ({
    ...change,
    confidence: (change.confidence + (seconds.get(keyOf(change)) ?? 0)) / 2,
  }));
  return { ...own, changes };
}

/** The communities of each window, given all of the events. */
export async function smoothWindows(
  graph: TemporalGraph,
  windows: readonly Window[],
  options: TrackingOptions,
): Promise<Tracked> {
  const cells = cellsOf(graph, windows);
  const found = await search(graph, windows, cells, options);
  if (found.results.every(({ changes }) => changes.length === 0)) return found;
  const second = await search(graph, windows, cells, {
    ...options,
    seed: deriveSeed(options.seed ?? 0, 3) >>> 0,
  });
  return {
    ...found,
    results: found.results.map((result, window) => pool(result, second.results[window])),
  };
}
