import { InputError, show } from '@driftgraph/core';
import { TemporalGraph } from '@driftgraph/temporal-graph';

/** Each part has all of the graph's nodes. */
export interface TimeSplit {
  readonly training: TemporalGraph;
  readonly validation: TemporalGraph;
  readonly test: TemporalGraph;
}

/** The first event, from `event` on, whose time differs from that of the one before. */
export function nextTimeBoundary({ times }: TemporalGraph, event: number): number {
  while (event < times.length && times[event] === times[event - 1]) event++;
  return Math.min(event, times.length);
}

/** Splits the events in the proportions of `shares`, as nearly as whole times allow. */
export function splitByTime(
  graph: TemporalGraph,
  shares: readonly number[] = [70, 15, 15],
): TimeSplit {
  const isShare = (share: number) => Number.isFinite(share) && share > 0;
  if (!Array.isArray(shares) || shares.length !== 3 || !shares.every(isShare)) {
    const given = Array.isArray(shares) ? shares.join(', ') : show(shares);
    throw new InputError(
      `split takes three numbers above 0, to train, validate and test, such as 80, 10, 10. It got ${given}.`,
    );
  }
  const { times, eventCount } = graph;
  if (graph.countTimestamps() < 3) {
    throw new InputError(
      'Link prediction needs events at three or more different times: to train, validate and test on.',
    );
  }
  const cutNear = (share: number, least: number, most: number) => {
    const ideal = Math.floor((share * eventCount) / (shares[0] + shares[1] + shares[2]));
    const [below, above] = [graph.countBefore(times[ideal]), nextTimeBoundary(graph, ideal)];
    return Math.max(least, Math.min(most, ideal - below <= above - ideal ? below : above));
  };
  const lastTime = graph.countBefore(graph.end);
  const first = cutNear(
    shares[0],
    nextTimeBoundary(graph, 1),
    graph.countBefore(times[lastTime - 1]),
  );
  const second = cutNear(shares[0] + shares[1], nextTimeBoundary(graph, first + 1), lastTime);
  return {
    training: graph.slice(0, first),
    validation: graph.slice(first, second),
    test: graph.slice(second),
  };
}

function isTwoSided({ sources, targets, nodeCount }: TemporalGraph): boolean {
  const isSource = new Uint8Array(nodeCount);
  for (const source of sources) isSource[source] = 1;
  return !targets.some((target) => isSource[target]);
}

/** Telling a user from an item is too easy, so where training has two sides, events are directed. */
export function splitForLinks(
  graph: TemporalGraph,
  shares?: readonly number[],
): { split: TimeSplit; twoSided: boolean } {
  const split = splitByTime(graph, shares);
  const twoSided = isTwoSided(split.training);
  if (!twoSided) return { split, twoSided };
  return { split: splitByTime(new TemporalGraph({ ...graph, directed: true }), shares), twoSided };
}
