import type { HistoryIndex, TemporalGraph } from '@driftgraph/temporal-graph';

/** A difference within this many standard errors is taken for noise. */
const STANDARD_ERRORS = 3;

/**
 * How much nodes change the company they keep, from 0 to 1. A node's latest partner shares a cluster
 * with the partner before more often than with its first one only if nodes drift; this is the excess,
 * as a share. The three partners differ and were met at different times, so bursts do not count.
 */
export function measureDrift(
  graph: TemporalGraph,
  { offsets, neighbours, events }: HistoryIndex,
  assignments: Int32Array,
): number {
  const timeOf = (entry: number) => graph.times[events[entry]];
  let [near, far, disagreements] = [0, 0, 0];
  for (let node = 0; node < graph.nodeCount; node++) {
    const last = offsets[node + 1] - 1;
    // Equal times are in the order of ids, so all three are taken from the same end of theirs.
    let first = offsets[node];
    while (first < last && timeOf(first + 1) === timeOf(first)) first++;
    if (neighbours[first] === neighbours[last]) continue;
    const repeats = (entry: number) =>
      timeOf(entry) === timeOf(last) ||
      neighbours[entry] === neighbours[last] ||
      neighbours[entry] === neighbours[first];
    let previous = last - 1;
    while (previous > first && repeats(previous)) previous--;
    if (previous <= first) continue;
    // In an update, new nodes have no cluster yet.
    if ([first, previous, last].some((entry) => neighbours[entry] >= assignments.length)) continue;
    const cluster = assignments[neighbours[last]];
    const likePrevious = assignments[neighbours[previous]] === cluster;
    const likeFirst = assignments[neighbours[first]] === cluster;
    if (likePrevious) near++;
    if (likeFirst) far++;
    if (likePrevious !== likeFirst) disagreements++;
  }
  const excess = near - far - STANDARD_ERRORS * Math.sqrt(disagreements);
  return excess > 0 ? excess / near : 0;
}
