import { counted, createMatrix, InputError, selectRows, sharedArray } from '@driftgraph/core';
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

function checkColumns({
  ids,
  sources,
  targets,
  times,
  weights,
  eventFeatures,
}: EventColumns): void {
  if (times.length === 0) throw new InputError('There are no events.');
  const lengths = [sources.length, targets.length, weights?.length, eventFeatures?.rows];
  if (lengths.some((length) => length !== undefined && length !== times.length)) {
    throw new InputError(
      `Each event column must have ${counted(times.length, 'entry', 'entries')}, as times has.`,
    );
  }
  const isNode = (node: number) => node >>> 0 === node && node < ids.length;
  for (let event = 0; event < times.length; event++) {
    if (!isNode(sources[event]) || !isNode(targets[event])) {
      throw new InputError(`Event ${event + 1} names a node that is not among the ids.`);
    }
    if (!Number.isFinite(times[event])) {
      throw new InputError(`Event ${event + 1} has the time ${times[event]}, not a finite number.`);
    }
    if (weights && !Number.isFinite(Math.fround(weights[event]))) {
      throw new InputError(
        `Event ${event + 1} has the weight ${weights[event]}, not a finite number.`,
      );
    }
  }
}

/** One column at a time, since a short loop lets the processor wait for many reads together. */
function gather<T extends Int32Array | Float32Array>(
  values: ArrayLike<number>,
  positions: Int32Array,
  into: T,
): T {
  // Adding 0 turns −0 into 0.
  for (let at = 0; at < positions.length; at++) into[at] = values[positions[at]] + 0;
  return into;
}

/**
 * Checks and sorts the events, and numbers the nodes in the order of their ids, so that the order
 * of the input leaves no trace. The first `keptNodes` nodes keep their numbers.
 */
export function graphFromColumns(columns: EventColumns, keptNodes = 0): TemporalGraph {
  checkColumns(columns);
  const { ids, sources, targets, weights, eventFeatures, nodeFeatures } = columns;
  const nodeOrder = sortIds(ids, keptNodes);
  const renumbered = new Int32Array(ids.length);
  for (let node = 0; node < ids.length; node++) renumbered[nodeOrder[node]] = node;
  const sortedIds = ids.slice();
  for (let node = 0; node < ids.length; node++) sortedIds[renumbered[node]] = ids[node];

  const { order, times } = sortEvents(columns, renumbered);
  const nodesInOrder = (column: ArrayLike<number>, into: Int32Array) =>
    gather(renumbered, gather(column, order, into), into);
  const signed = weights && gather(weights, order, sharedArray(Float32Array, order.length));
  const negative = signed?.some((weight) => weight < 0) ? new Uint8Array(order.length) : undefined;
  for (let event = 0; signed && negative && event < order.length; event++) {
    negative[event] = Number(signed[event] < 0);
    signed[event] = Math.max(0, signed[event]);
  }
  return new TemporalGraph({
    times,
    weights: signed,
    negative,
    ids: sortedIds,
    directed: columns.directed ?? false,
    eventFeatures: eventFeatures && selectRows(eventFeatures, order),
    nodeFeatures: nodeFeatures && selectRows(nodeFeatures, nodeOrder),
    sources: nodesInOrder(sources, sharedArray(Int32Array, order.length)),
    // Last, since the targets take over the order's memory.
    targets: nodesInOrder(targets, order),
  });
}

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
