import { type Matrix, sharedArray } from '@driftgraph/core';
import { inSpans, type Work } from '@driftgraph/core/internal';
import { sortByKeys } from './sort-by-keys.ts';

/** Events in any order. `sources` and `targets` are positions in `ids`, which are all different. */
export interface EventColumns {
  readonly ids: readonly string[];
  readonly sources: ArrayLike<number>;
  readonly targets: ArrayLike<number>;
  readonly times: ArrayLike<number>;
  readonly directed?: boolean;
  /** An event with a negative one is marked in `negative`, and weighs 0. */
  readonly weights?: ArrayLike<number>;
  readonly eventFeatures?: Matrix;
  readonly nodeFeatures?: Matrix;
}

/** The events' positions and times, by time, then source, target, weight and features. */
export function* sortEvents(
  { sources, targets, times: given, weights, eventFeatures }: EventColumns,
  renumbered: Int32Array,
): Work<{ order: Int32Array; times: Float64Array }> {
  const times = sharedArray(Float64Array, given.length);
  yield* inSpans(times.length, (first, end) => {
    // Adding 0 turns −0 into 0.
    for (let event = first; event < end; event++) times[event] = given[event] + 0;
  });
  const width = eventFeatures?.columns ?? 0;
  const order = yield* sortByKeys(times, 3 + width, (event, key) => {
    if (key < 2) return renumbered[key === 0 ? sources[event] : targets[event]];
    if (key > 2) return eventFeatures?.data[event * width + key - 3] ?? 0;
    const weight = weights?.[event] ?? 0;
    return weight < 0 ? -1 : weight;
  });
  return { order, times };
}

/** The ids' positions: the first `kept` as they are, and the others as `compareIds` orders them. */
export function* sortIds(ids: readonly string[], kept: number): Work<Int32Array> {
  const lengths = new Float64Array(ids.length);
  let [longest, isWide] = [0, false];
  yield* inSpans(ids.length, (first, end) => {
    for (let node = first; node < end; node++) {
      lengths[node] = node < kept ? node - kept : ids[node].length;
      longest = Math.max(longest, lengths[node]);
      isWide ||= /[\u0100-\uffff]/.test(ids[node]);
    }
  });
  // A key is 48 bits of characters, which a double holds exactly.
  const [perKey, base] = isWide ? [3, 65_536] : [6, 256];
  return yield* sortByKeys(lengths, Math.ceil(longest / perKey), (node, key) => {
    const id = ids[node];
    let packed = 0;
    // Only ids of one length are compared.
    const end = Math.min(id.length, perKey * (key + 1));
    for (let at = perKey * key; at < end; at++) packed = packed * base + id.charCodeAt(at);
    return packed;
  });
}
