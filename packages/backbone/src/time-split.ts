import { InputError } from '@driftgraph/core';
import type { TemporalGraph } from '@driftgraph/temporal-graph';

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

/** The first 70% of the events, the next 15% and the last 15%, as nearly as whole times allow. */
export function splitByTime(graph: TemporalGraph): TimeSplit {
  const { times, eventCount } = graph;
  if (graph.countTimestamps() < 3) {
    throw new InputError(
      'Link prediction needs events at three or more different times: to train, validate and test on.',
    );
  }
  const cutNear = (share: number, least: number, most: number) => {
    const ideal = Math.floor(share * eventCount);
    const [below, above] = [graph.countBefore(times[ideal]), nextTimeBoundary(graph, ideal)];
    return Math.max(least, Math.min(most, ideal - below <= above - ideal ? below : above));
  };
  const lastTime = graph.countBefore(graph.end);
  const first = cutNear(0.7, nextTimeBoundary(graph, 1), graph.countBefore(times[lastTime - 1]));
  const second = cutNear(0.85, nextTimeBoundary(graph, first + 1), lastTime);
  return {
    training: graph.slice(0, first),
    validation: graph.slice(first, second),
    test: graph.slice(second),
  };
}
