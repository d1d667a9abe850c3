import { InputError, show } from '@driftgraph/core';
import { type EventRecord, graphFromEvents } from './build.ts';
import { TemporalGraph } from './temporal-graph.ts';

/** What a call that needs a graph accepts. */
export type GraphInput = TemporalGraph | Iterable<EventRecord>;

function remedyFor(input: unknown): string {
  if (typeof input === 'string') return ' Read a file with readEvents from @driftgraph/datasets.';
  if (input instanceof Promise) return ' Await it first.';
  if (Object(input).graph instanceof TemporalGraph) return ' Pass its `graph`.';
  return '';
}

/** A graph as it is, or the graph of some events, which is undirected unless `directed`. */
export function asGraph(call: string, input: GraphInput, directed = false): TemporalGraph {
  if (input instanceof TemporalGraph) return input;
  if (typeof input === 'object' && input?.[Symbol.iterator]) {
    return graphFromEvents(input, { directed });
  }
  throw new InputError(
    `${call} takes a graph or an array of { source, target, time }, not ${show(input)}.${remedyFor(input)}`,
  );
}
