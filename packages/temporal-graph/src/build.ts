import { createMatrix, InputError, type Matrix, selectRows, sharedArray } from '@driftgraph/core';
import { sortEvents } from './event-order.ts';
import { compareIds, IdDictionary } from './id-dictionary.ts';
import { TemporalGraph } from './temporal-graph.ts';

/** Events in any order. `sources` and `targets` are positions in `ids`, which are all different. */
export interface EventColumns {
  readonly ids: readonly string[];
  readonly sources: ArrayLike<number>;
  readonly targets: ArrayLike<number>;
  readonly times: ArrayLike<number>;
  readonly directed?: boolean;
  readonly weights?: ArrayLike<number>;
  readonly eventFeatures?: Matrix;
  readonly nodeFeatures?: Matrix;
}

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
    throw new InputError(`Each event column must have ${times.length} entries, as times has.`);
  }
  const isNode = (node: number) => Number.isInteger(node) && node >= 0 && node < ids.length;
  for (let event = 0; event < times.length; event++) {
    if (!isNode(sources[event]) || !isNode(targets[event])) {
      throw new InputError(`Event ${event + 1} names a node that is not among the ids.`);
    }
    if (!Number.isFinite(times[event])) {
      throw new InputError(`Event ${event + 1} has the time ${times[event]}, not a finite number.`);
    }
    if (weights && !(weights[event] >= 0 && Math.fround(weights[event]) < Infinity)) {
      throw new InputError(
        `Event ${event + 1} has the weight ${weights[event]}, not a finite number of at least 0.`,
      );
    }
  }
}

/**
 * Checks and sorts the events, and numbers the nodes in the order of their ids, so that the order
 * of the input leaves no trace. The first `keptNodes` nodes keep their numbers.
 */
export function graphFromColumns(columns: EventColumns, keptNodes = 0): TemporalGraph {
  checkColumns(columns);
  const { ids, times, weights, eventFeatures, nodeFeatures } = columns;
  const nodeOrder = Int32Array.from(ids, (_, node) => node);
  nodeOrder.subarray(keptNodes).sort((a, b) => compareIds(ids[a], ids[b]));
  const renumbered = new Int32Array(ids.length);
  for (let node = 0; node < ids.length; node++) renumbered[nodeOrder[node]] = node;

  const order = sortEvents(columns, renumbered);
  const sorted = {
    sources: sharedArray(Int32Array, order.length),
    targets: sharedArray(Int32Array, order.length),
    times: sharedArray(Float64Array, order.length),
    weights: weights && sharedArray(Float32Array, order.length),
  };
  for (let event = 0; event < order.length; event++) {
    const given = order[event];
    sorted.sources[event] = renumbered[columns.sources[given]];
    sorted.targets[event] = renumbered[columns.targets[given]];
    // Adding 0 turns −0 into 0.
    sorted.times[event] = times[given] + 0;
    if (weights && sorted.weights) sorted.weights[event] = weights[given];
  }
  return new TemporalGraph({
    ...sorted,
    ids: Array.from(nodeOrder, (node) => ids[node]),
    directed: columns.directed ?? false,
    eventFeatures: eventFeatures && selectRows(eventFeatures, order),
    nodeFeatures: nodeFeatures && selectRows(nodeFeatures, nodeOrder),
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
        `Event ${times.length + 1} has ${row.length} features, but the first has ${featureCount}.`,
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
