import { type Clock, timeCell } from '../clock.ts';
import type { Profile } from './profile.ts';
import type { Ties } from './ties.ts';

/** A CSV file, whose rows are made as they are written. */
export interface Rows {
  readonly header: string[];
  readonly rowCount: number;
  rowAt(row: number): (string | number)[];
}

/** `communities.csv`, which the page's own list of communities also downloads as. */
export function communityRows(communities: readonly Profile[], clock: Clock): Rows {
  const hasLabels = communities.some(({ label }) => label !== undefined);
  const time = (value?: number) => (value === undefined ? '' : timeCell(value, clock));
  return {
    header: [
      ...['cluster', 'name', 'size', 'events', 'inside', 'inside_by_chance', 'first', 'last'],
      ...['leader1', 'leader2', 'leader3', ...(hasLabels ? ['label', 'label_share'] : [])],
    ],
    rowCount: communities.length,
    rowAt(row) {
      const { id, name, size, events, inside, insideByChance, first, last } = communities[row];
      const { leaders, label = '', labelShare = '' } = communities[row];
      return [
        ...[id, name, size, events, inside, insideByChance, time(first), time(last)],
        ...[leaders[0], leaders[1] ?? '', leaders[2] ?? ''],
        ...(hasLabels ? [label, labelShare] : []),
      ];
    },
  };
}

/** Weights are read as float32, so further digits of their sums would be noise. */
export const weightCell = (weight: number): number =>
  Number.isInteger(weight) ? weight : +weight.toPrecision(7);

/** `ties.csv`. */
export const tieRows = ({ from, to, events, weights }: Ties): Rows => ({
  header: ['from', 'to', 'events', 'weight'],
  rowCount: from.length,
  rowAt: (row) => [from[row], to[row], events[row], weightCell(weights[row])],
});
