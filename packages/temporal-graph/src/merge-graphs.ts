import {
  counted,
  createMatrix,
  InputError,
  type Matrix,
  rowOf,
  sharedArray,
} from '@driftgraph/core';
import { compareIds } from './id-dictionary.ts';
import { TemporalGraph } from './temporal-graph.ts';

export interface MergedGraph {
  /** Known nodes keep their numbers, and new ones follow. */
  readonly graph: TemporalGraph;
  /** The positions in `graph` of the events that were new, in rising order. */
  readonly added: Int32Array;
}

const signedWeight = ({ weights, negative }: TemporalGraph, event: number) =>
  negative?.[event] ? -1 : (weights?.[event] ?? 1);

/** What orders events, as `sortEvents` does. `numbers` renumbers the nodes. */
function keysOf(graph: TemporalGraph, event: number, numbers?: Int32Array): number[] {
  const ends = [graph.sources[event], graph.targets[event]].map((node) => numbers?.[node] ?? node);
  const features = graph.eventFeatures ? rowOf(graph.eventFeatures, event) : [];
  return [graph.times[event], ...ends, signedWeight(graph, event), ...features];
}

function compareKeys(a: number[], b: number[]): number {
  const key = a.findIndex((value, at) => value !== b[at]);
  return key < 0 ? 0 : a[key] - b[key];
}

/**
 * The events of `graph` that `other` lacks, matched one to one, so that an event which occurs twice
 * here and once there is listed once. `numbers` gives this graph's nodes their numbers in `other`.
 */
function eventsNotIn(graph: TemporalGraph, other: TemporalGraph, numbers: Int32Array): number[] {
  const describe = (owner: TemporalGraph, event: number, renumber?: Int32Array): string => {
    const [, source, target, ...rest] = keysOf(owner, event, renumber);
    return `${other.directed || source < target ? [source, target] : [target, source]} ${rest}`;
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

/** The number of known events that sort no later than these keys. */
function placeAmong(known: TemporalGraph, keys: number[]): number {
  let [low, high] = [known.countBefore(keys[0]), known.eventCount];
  if (known.times[low] !== keys[0]) return low;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (compareKeys(keysOf(known, middle), keys) <= 0) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * Adds the events of `more`, at any times, except those that `known` already has. Only the new
 * events are sorted: the known ones are copied around them.
 */
export function mergeGraphs(known: TemporalGraph, more: TemporalGraph): MergedGraph {
  checkFeatures('event', known.eventFeatures, more.eventFeatures);
  if (more.nodeFeatures) checkFeatures('node', known.nodeFeatures, more.nodeFeatures);
  const numbers = Int32Array.from(more.ids, (id) => known.indexOf(id));
  const newNodes = [...numbers.keys()].filter((node) => numbers[node] < 0);
  newNodes.sort((a, b) => compareIds(more.ids[a], more.ids[b]));
  for (const [index, node] of newNodes.entries()) numbers[node] = known.nodeCount + index;
  const fresh = eventsNotIn(more, known, numbers).map((event) => keysOf(more, event, numbers));
  if (fresh.length + newNodes.length === 0) return { graph: known, added: new Int32Array() };

  fresh.sort(compareKeys);
  const added = Int32Array.from(fresh, (keys, index) => placeAmong(known, keys) + index);
  const count = known.eventCount + fresh.length;
  const weave = <T extends Int32Array | Float32Array | Float64Array | Uint8Array>(
    into: T,
    column: T | undefined,
    read: (keys: number[], offset: number) => number,
    width = 1,
  ): T => {
    for (let index = 0, from = 0; index <= fresh.length; index++) {
      const to = (added[index] ?? count) - index;
      if (column && to > from) {
        into.set(column.subarray(from * width, to * width), (from + index) * width);
      }
      for (let offset = 0; offset < width && index < fresh.length; offset++) {
        into[added[index] * width + offset] = read(fresh[index], offset);
      }
      from = to;
    }
    return into;
  };
  const ids = known.ids.concat(newNodes.map((node) => more.ids[node]));
  const eventFeatures = known.eventFeatures && createMatrix(count, known.eventFeatures.columns);
  if (eventFeatures) {
    const { data, columns } = eventFeatures;
    weave(data, known.eventFeatures?.data, (keys, column) => keys[4 + column], columns);
  }
  const nodeFeatures =
    known.nodeFeatures &&
    createMatrix(ids.length, known.nodeFeatures.columns, known.nodeFeatures.data);
  if (nodeFeatures && more.nodeFeatures) {
    for (const node of newNodes)
      rowOf(nodeFeatures, numbers[node]).set(rowOf(more.nodeFeatures, node));
  }
  const graph = new TemporalGraph({
    ids,
    directed: known.directed,
    times: weave(sharedArray(Float64Array, count), known.times, (keys) => keys[0]),
    sources: weave(sharedArray(Int32Array, count), known.sources, (keys) => keys[1]),
    targets: weave(sharedArray(Int32Array, count), known.targets, (keys) => keys[2]),
    weights:
      (known.weights || more.weights) &&
      weave(sharedArray(Float32Array, count).fill(1), known.weights, (keys) =>
        Math.max(0, keys[3]),
      ),
    negative:
      (known.negative || more.negative) &&
      weave(new Uint8Array(count), known.negative, (keys) => Number(keys[3] < 0)),
    eventFeatures,
    nodeFeatures,
  });
  return { graph, added };
}
