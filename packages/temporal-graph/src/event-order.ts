import type { EventColumns } from './build.ts';
import { sortByKeys } from './sort-by-keys.ts';

/** The events' positions, by time, then source, target, weight and features. */
export function sortEvents(columns: EventColumns, renumbered: Int32Array): Int32Array {
  const { sources, targets, times, weights, eventFeatures } = columns;
  const width = eventFeatures?.columns ?? 0;
  const keyOf = (event: number, key: number): number => {
    if (key === 0) return times[event];
    if (key < 3) return renumbered[key === 1 ? sources[event] : targets[event]];
    return key === 3
      ? (weights?.[event] ?? 0)
      : (eventFeatures?.data[event * width + key - 4] ?? 0);
  };
  return sortByKeys(times.length, 4 + width, keyOf);
}

/** The ids' positions: the first `kept` as they are, and the others as `compareIds` orders them. */
export function sortIds(ids: readonly string[], kept: number): Int32Array {
  const longest = ids.reduce((most, id) => Math.max(most, id.length), 0);
  // After the length, each key is three characters, which a double holds exactly.
  return sortByKeys(ids.length, 1 + Math.ceil(longest / 3), (node, key) => {
    const id = ids[node];
    if (key === 0) return node < kept ? node - kept : id.length;
    let packed = 0;
    for (let at = 3 * key - 3; at < 3 * key; at++) {
      packed = packed * 65_536 + (at < id.length ? id.charCodeAt(at) : 0);
    }
    return packed;
  });
}
