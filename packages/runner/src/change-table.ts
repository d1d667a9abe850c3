import type { ClusterChange } from '@driftgraph/clustering';

export const CHANGES_FILE = 'changes.csv';
export const CHANGE_COLUMNS: string[] = ['change', 'node', 'from', 'to', 'size'];

export function changeCells(
  { kind, node, from, to, size }: ClusterChange,
  ids: readonly string[],
): (string | number)[] {
  return [kind, node === undefined ? '' : ids[node], from.join(' '), to.join(' '), size];
}
