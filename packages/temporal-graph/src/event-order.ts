import type { EventColumns } from './build.ts';

/** The events' positions, by time, then source, target, weight and features. */
export function sortEvents(columns: EventColumns, renumbered: Int32Array): Int32Array {
  const { sources, targets, times, weights, eventFeatures } = columns;
  const compareFeatures = (a: number, b: number): number => {
    if (!eventFeatures) return 0;
    const { columns: width, data } = eventFeatures;
    let difference = 0;
    for (let i = 0; i < width && difference === 0; i++) {
      difference = data[a * width + i] - data[b * width + i];
    }
    return difference;
  };
  const order = new Int32Array(times.length);
  for (let event = 0; event < order.length; event++) order[event] = event;
  return order.sort(
    (a, b) =>
      times[a] - times[b] ||
      renumbered[sources[a]] - renumbered[sources[b]] ||
      renumbered[targets[a]] - renumbered[targets[b]] ||
      (weights ? weights[a] - weights[b] : 0) ||
      compareFeatures(a, b),
  );
}
