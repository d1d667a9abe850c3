import { clusterSizes, countFlows, type Flow } from './flows.ts';

/** Something that happened between one partition and the next. */
export interface ClusterChange {
  readonly kind: 'birth' | 'death' | 'merge' | 'split' | 'move';
  /** The clusters before, none for a birth. */
  readonly from: readonly number[];
  /** The clusters after, none for a death. */
  readonly to: readonly number[];
  /** The number of nodes in the clusters after, or before a death. 1 for a move. */
  readonly size: number;
  /** The node that moved. */
  readonly node?: number;
}

/**
 * For each cluster at the `hub` end of the flows, the clusters at the other end that join in it.
 * Read forwards these are merges, and backwards they are splits.
 */
function findJoins(flows: Flow[], hub: 'from' | 'to', sizes: Record<'from' | 'to', number[]>) {
  const spoke = hub === 'to' ? 'from' : 'to';
  const joins = new Map<number, number[]>();
  for (const flow of flows) {
    const isItself = flow.from === flow.to;
    const id = flow[spoke];
    // A few stragglers from a cluster that has otherwise fallen silent are no merge.
    const isMost = 2 * flow.nodes > flow[`${spoke}Total`] && 4 * flow.nodes >= sizes[spoke][id];
    const joinsWhole = isMost && !sizes[hub][id];
    if (isItself || joinsWhole) joins.set(flow[hub], [...(joins.get(flow[hub]) ?? []), id]);
  }
  return new Map([...joins].filter(([, spokes]) => spokes.length > 1));
}

/**
 * What changed between two partitions whose ids persist, as `ClusterFollower` gives them.
 *
 * A cluster that ends has merged if most of its nodes went to one cluster that others share, and
 * has died otherwise. Splits and births are the same with time reversed. A node has moved if its
 * cluster changed in any way but by a merge or a split.
 *
 * @example findChanges(Int32Array.of(0, 0, 1), Int32Array.of(0, 0, 0))
 * // [{ kind: 'merge', from: [0, 1], to: [0], size: 3 }]
 */
export function findChanges(before: Int32Array, after: Int32Array): ClusterChange[] {
  const [sizesBefore, sizesAfter] = [before, after].map(clusterSizes);
  const lasts = (id: number) => sizesBefore[id] > 0 && sizesAfter[id] > 0;
  const flows = countFlows(before, after);
  const merges = findJoins(flows, 'to', { from: sizesBefore, to: sizesAfter });
  const splits = findJoins(flows, 'from', { from: sizesBefore, to: sizesAfter });
  const changes: ClusterChange[] = [];
  const add = (kind: ClusterChange['kind'], from: number[], to: number[]) => {
    const size = to.reduce((sum, id) => sum + sizesAfter[id], 0) || sizesBefore[from[0]];
    changes.push({ kind, from, to, size });
  };
  for (const [to, from] of merges) add('merge', from, [to]);
  for (const [from, to] of splits) add('split', [from], to);

  const ended = new Set(changes.flatMap((change) => change.from));
  const begun = new Set(changes.flatMap((change) => change.to));
  sizesAfter.forEach((size, id) => {
    if (size > 0 && !lasts(id) && !begun.has(id)) add('birth', [], [id]);
  });
  sizesBefore.forEach((size, id) => {
    if (size > 0 && !lasts(id) && !ended.has(id)) add('death', [id], []);
  });
  for (let node = 0; node < before.length; node++) {
    const from = before[node];
    const to = after[node];
    if (from === to || from < 0 || to < 0) continue;
    if (merges.get(to)?.includes(from) || splits.get(from)?.includes(to)) continue;
    changes.push({ kind: 'move', from: [from], to: [to], size: 1, node });
  }
  return changes;
}
