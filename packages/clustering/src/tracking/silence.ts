import type { TemporalGraph } from '@driftgraph/temporal-graph';
import type { Window } from './window.ts';

/** Silence proves nothing unless this many event ends were to be expected. */
const LEAST_EXPECTED = 20;
const SILENT_BELOW = 0.05;

export const isSilent = (ends: number, expected: number): boolean =>
  expected >= LEAST_EXPECTED && ends < SILENT_BELOW * expected;

/**
 * A causal run lists nodes to the end, so it has to tell a death from the silence. Returns a
 * function that takes each window in turn, and hides the communities that have fallen silent.
 */
export function createSilenceFilter({
  sources,
  targets,
}: TemporalGraph): (assignments: Int32Array, window: Window) => Int32Array {
  const usualShares: number[] = [];
  const silent = new Set<number>();
  return (assignments, { firstEvent, endEvent }) => {
    const ends: number[] = [];
    for (const nodes of [sources, targets]) {
      for (const node of nodes.subarray(firstEvent, endEvent)) {
        ends[assignments[node]] = (ends[assignments[node]] ?? 0) + 1;
      }
    }
    const total = 2 * (endEvent - firstEvent);
    for (let id = 0; total > 0 && id < Math.max(ends.length, usualShares.length); id++) {
      const [count, expected] = [ends[id] ?? 0, (usualShares[id] ?? 0) * total];
      if (isSilent(count, expected)) silent.add(id);
      else if (count > 0 || !silent.has(id)) {
        silent.delete(id);
        usualShares[id] = count / total;
      }
    }
    return assignments.map((id) => (silent.has(id) ? -1 : id));
  };
}
