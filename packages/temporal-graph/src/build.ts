import { counted, createMatrix, InputError, selectRows, sharedArray } from '@driftgraph/core';
import { atOnce, inSpans, type Work } from '@driftgraph/core/internal';
import { type EventColumns, sortEvents, sortIds } from './event-order.ts';
import { IdDictionary } from './id-dictionary.ts';
import { TemporalGraph } from './temporal-graph.ts';

export interface EventRecord {
  readonly source: string | number;
  readonly target: string | number;
  /** A Date counts as Unix seconds. */
  readonly time: number | Date;
  readonly weight?: number;
  readonly features?: ArrayLike<number>;
}

function* checkColumns({
  ids,
  sources,
  targets,
  times,
  weights,
  eventFeatures,
}: EventColumns): Work {
  if (times.length === 0) throw new InputError('There are no events.');
  const lengths = [sources.length, targets.length, weights?.length, eventFeatures?.rows];
  if (lengths.some((length) => length !== undefined && length !== times.length)) {
    throw new InputError(
      `Each event column must have ${counted(times.length, 'entry', 'entries')}, as times has.`,
    );
  }
  const isNode = (node: number) => node >>> 0 === node && node < ids.length;
  yield* inSpans(times.length, (first, end) => {
    for (let event = first; event < end; event++) {
      if (!isNode(sources[event]) || !isNode(targets[event])) {
        throw new InputError(`Event ${event + 1} names a node that is not among the ids.`);
      }
      if (!Number.isFinite(times[event])) {
        throw new InputError(
          `Event ${event + 1} has the time ${times[event]}, not a finite number.`,
        );
      }
      if (weights && !Number.isFinite(Math.fround(weights[event]))) {
        throw new InputError(
          `Event ${event + 1} has the weight ${weights[event]}, not a finite number.`,
        );
      }
    }
  });
}

/** One column at a time, since a short loop lets the processor wait for many reads together. */
function* gather<T extends Int32Array | Float32Array>(
  values: ArrayLike<number>,
  positions: Int32Array,
  into: T,
): Work<T> {
  yield* inSpans(positions.length, (first, end) => {
    // Adding 0 turns −0 into 0.
    for (let at = first; at < end; at++) into[at] = values[positions[at]] + 0;
  });
  return into;
}

/** Ids that lie in memory in their order take the collector a fraction of the time to mark. V8 would make a long slice a view. */
const copyOf = (id: string) => (id.length < 12 ? `${id} `.slice(0, -1) : id);

/** Sets negative weights to 0, and marks them if there are any. */
function* markNegative(weights: Float32Array): Work<Uint8Array | undefined> {
  let marks: Uint8Array | undefined;
  yield* inSpans(weights.length, (first, end) => {
    for (let event = first; event < end; event++) {
      if (weights[event] >= 0) continue;
      marks ??= new Uint8Array(weights.length);
      marks[event] = 1;
      weights[event] = 0;
    }
  });
  return marks;
}

/** `graphFromColumns`, with pauses. */
export function* buildGraph(columns: EventColumns, keptNodes = 0): Work<TemporalGraph> {
  yield* checkColumns(columns);
  const { ids, sources, targets, weights, eventFeatures, nodeFeatures } = columns;
  const nodeOrder = yield* sortIds(ids, keptNodes);
  const renumbered = new Int32Array(ids.length);
  const sortedIds = ids.slice();
  yield* inSpans(ids.length, (first, end) => {
    for (let node = first; node < end; node++) {
      renumbered[nodeOrder[node]] = node;
      sortedIds[node] = copyOf(ids[nodeOrder[node]]);
    }
  });

  const { order, times } = yield* sortEvents(columns, renumbered);
  function* nodesInOrder(column: ArrayLike<number>, into: Int32Array) {
    return yield* gather(renumbered, yield* gather(column, order, into), into);
  }
  const signed =
    weights && (yield* gather(weights, order, sharedArray(Float32Array, order.length)));
  const negative = signed && (yield* markNegative(signed));
  return new TemporalGraph({
    times,
    weights: signed,
    negative,
    ids: sortedIds,
    directed: columns.directed ?? false,
    eventFeatures: eventFeatures && selectRows(eventFeatures, order),
    nodeFeatures: nodeFeatures && selectRows(nodeFeatures, nodeOrder),
    sources: yield* nodesInOrder(sources, sharedArray(Int32Array, order.length)),
    // Last, since the targets take over the order's memory.
    targets: yield* nodesInOrder(targets, order),
  });
}

/**
 * Checks and sorts the events, and numbers the nodes in the order of their ids, so that the order
 * of the input leaves no trace. The first `keptNodes` nodes keep their numbers.
 */
export const graphFromColumns = (columns: EventColumns, keptNodes = 0): TemporalGraph =>
  atOnce(buildGraph(columns, keptNodes));

/**
 * A graph of the given events. `nodes` adds nodes that may have no event.
 *
 * @example graphFromEvents([{ source: 'ann', target: 'bo', time: 1 }])
 */
export function graphFromEvents(
  events: Iterable<EventRecord>,
  { directed, nodes }: { directed?: boolean; nodes?: Iterable<string> } = {},
): TemporalGraph {
  const dictionary = new IdDictionary(nodes);
  const [sources, targets, times, weights, features]: number[][] = [[], [], [], [], []];
  let weighted = false;
  let featureCount: number | undefined;
  for (const { source, target, time, weight, features: row = [] } of events) {
    featureCount ??= row.length;
    if ((source ?? '') === '' || (target ?? '') === '') {
      throw new InputError(`Event ${times.length + 1} needs a source and a target.`);
    }
    if (row.length !== featureCount) {
      throw new InputError(
        `Event ${times.length + 1} has ${counted(row.length, 'feature')}, but the first has ${featureCount}.`,
      );
    }
    sources.push(dictionary.add(String(source)));
    targets.push(dictionary.add(String(target)));
    times.push(time instanceof Date ? time.getTime() / 1000 : time);
    weights.push(weight ?? 1);
    weighted ||= weight !== undefined;
    for (let i = 0; i < row.length; i++) features.push(row[i]);
  }
  return graphFromColumns({
    ids: dictionary.ids,
    sources,
    targets,
    times,
    directed,
    weights: weighted ? weights : undefined,
    eventFeatures: featureCount ? createMatrix(times.length, featureCount, features) : undefined,
  });
}
