import { counted, createMatrix, InputError, type Matrix, rowOf } from '@driftgraph/core';
import { graphFromColumns } from './build.ts';
import { IdDictionary } from './id-dictionary.ts';
import type { TemporalGraph } from './temporal-graph.ts';

export interface MergedGraph {
  /** Known nodes keep their numbers, and new ones follow. */
  readonly graph: TemporalGraph;
  /** The positions in `graph` of the events that were new, in rising order. */
  readonly added: Int32Array;
}

/**
 * The events of `graph` that `other` lacks, matched one to one, so that an event which occurs twice
 * here and once there is listed once. `numbers` gives this graph's nodes their numbers in `other`.
 */
function eventsNotIn(graph: TemporalGraph, other: TemporalGraph, numbers?: Int32Array): number[] {
  const describe = (owner: TemporalGraph, event: number, renumber?: Int32Array): string => {
    const ends = [owner.sources[event], owner.targets[event]].map(
      (node) => renumber?.[node] ?? node,
    );
    if (!other.directed && ends[0] > ends[1]) ends.reverse();
    const features = owner.eventFeatures ? rowOf(owner.eventFeatures, event) : '';
    return `${ends} ${owner.weights?.[event] ?? 1} ${features}`;
  };
  const missing: number[] = [];
  const unmatched = new Map<string, number>();
  for (let event = 0; event < graph.eventCount; event++) {
    const time = graph.times[event];
    if (time !== graph.times[event - 1]) {
      unmatched.clear();
      for (let known = other.countBefore(time); other.times[known] === time; known++) {
        const key = describe(other, known);
        unmatched.set(key, (unmatched.get(key) ?? 0) + 1);
      }
    }
    const key = unmatched.size > 0 ? describe(graph, event, numbers) : '';
    const left = unmatched.get(key) ?? 0;
    if (left > 0) unmatched.set(key, left - 1);
    else missing.push(event);
  }
  return missing;
}

function checkFeatures(kind: string, known?: Matrix, given?: Matrix): void {
  if (known?.columns === given?.columns) return;
  throw new InputError(
    `The new events come with ${counted(given?.columns ?? 0, `${kind} feature`)}, but the known ones have ${known?.columns ?? 0}.`,
  );
}

/** Adds the events of `more`, at any times, except those that `known` already has. */
export function mergeGraphs(known: TemporalGraph, more: TemporalGraph): MergedGraph {
  checkFeatures('event', known.eventFeatures, more.eventFeatures);
  if (more.nodeFeatures) checkFeatures('node', known.nodeFeatures, more.nodeFeatures);
  const dictionary = new IdDictionary(known.ids);
  const numbers = Int32Array.from(more.ids, (id) => dictionary.add(id));
  const fresh = eventsNotIn(more, known, numbers);
  const { ids } = dictionary;
  if (fresh.length === 0 && ids.length === known.nodeCount) {
    return { graph: known, added: new Int32Array() };
  }

  const count = known.eventCount + fresh.length;
  const join = (column: ArrayLike<number> | undefined, valueOfNew: (event: number) => number) => {
    const joined = new Float64Array(count).fill(1);
    if (column) joined.set(column);
    joined.set(fresh.map(valueOfNew), known.eventCount);
    return joined;
  };
  const grow = (rows: number, matrix?: Matrix) =>
    matrix && createMatrix(rows, matrix.columns, matrix.data);
  const eventFeatures = grow(count, known.eventFeatures);
  if (eventFeatures && more.eventFeatures) {
    for (const [index, event] of fresh.entries()) {
      rowOf(eventFeatures, known.eventCount + index).set(rowOf(more.eventFeatures, event));
    }
  }
  const nodeFeatures = grow(ids.length, known.nodeFeatures);
  if (nodeFeatures && more.nodeFeatures) {
    for (const [given, node] of numbers.entries()) {
      if (node >= known.nodeCount) rowOf(nodeFeatures, node).set(rowOf(more.nodeFeatures, given));
    }
  }
  const weighted = known.weights || more.weights;
  const graph = graphFromColumns(
    {
      ids,
      directed: known.directed,
      sources: join(known.sources, (event) => numbers[more.sources[event]]),
      targets: join(known.targets, (event) => numbers[more.targets[event]]),
      times: join(known.times, (event) => more.times[event]),
      weights: weighted && join(known.weights, (event) => more.weights?.[event] ?? 1),
      eventFeatures,
      nodeFeatures,
    },
    known.nodeCount,
  );
  // Before the first new event the two graphs agree.
  const first = fresh.length > 0 ? graph.countBefore(more.times[fresh[0]]) : count;
  return {
    graph,
    added: Int32Array.from(eventsNotIn(graph.slice(first), known), (event) => first + event),
  };
}
