import { counted, InputError } from '@driftgraph/core';
import FlatQueue from 'flatqueue';

export interface Edge {
  readonly column: number;
  readonly cost: number;
}

/**
 * Gives every row a column of its own along its edges, at the least total cost. Such a matching
 * must exist. Each row joins by a shortest augmenting path (Jonker and Volgenant), and a search
 * touches only the columns that it reaches, so sparse problems stay cheap.
 */
export function matchRows(edges: Edge[][], columnCount: number): Int32Array {
  const columnOf = new Int32Array(edges.length).fill(-1);
  const matchedCost = new Float64Array(edges.length);
  const rowOf = new Int32Array(columnCount).fill(-1);
  const price = new Float64Array(columnCount);
  const distance = new Float64Array(columnCount);
  const viaRow = new Int32Array(columnCount);
  const viaCost = new Float64Array(columnCount);
  // Marks name the search that left them, which saves clearing them.
  const reachedBy = new Int32Array(columnCount).fill(-1);
  const settledBy = new Int32Array(columnCount).fill(-1);
  const queue = new FlatQueue<number>();

  for (let search = 0; search < edges.length; search++) {
    const settled: number[] = [];
    let nearestFree = -1;
    let shortest = Infinity;
    queue.clear();
    for (let row = search, offset = 0; ; ) {
      for (const { column, cost } of edges[row]) {
        const length = offset + cost - price[column];
        if (length >= shortest || settledBy[column] === search) continue;
        if (reachedBy[column] === search && length >= distance[column]) continue;
        reachedBy[column] = search;
        distance[column] = length;
        viaRow[column] = row;
        viaCost[column] = cost;
        if (rowOf[column] >= 0) queue.push(column, length);
        else [nearestFree, shortest] = [column, length];
      }
      let next = queue.pop();
      while (next !== undefined && settledBy[next] === search) next = queue.pop();
      if (next === undefined || distance[next] >= shortest) break;
      settledBy[next] = search;
      settled.push(next);
      row = rowOf[next];
      offset = distance[next] - (matchedCost[row] - price[next]);
    }
    for (const column of settled) price[column] += distance[column] - shortest;
    for (let column = nearestFree; column >= 0; ) {
      const row = viaRow[column];
      const freed = columnOf[row];
      rowOf[column] = row;
      columnOf[row] = column;
      matchedCost[row] = viaCost[column];
      column = freed;
    }
  }
  return columnOf;
}

/**
 * Pairs rows with columns, one to one, at the least total cost (or the greatest, with `maximise`).
 * Returns each row's column, or −1 for the rows left over when there are fewer columns.
 *
 * @example optimalMatching([[4, 1], [2, 8]]) // Int32Array [1, 0]
 */
export function optimalMatching(
  costs: readonly ArrayLike<number>[],
  { maximise = false }: { maximise?: boolean } = {},
): Int32Array {
  const [rows, columns] = [costs.length, costs[0]?.length ?? 0];
  if (costs.some((row) => row.length !== columns || !Array.from(row).every(Number.isFinite))) {
    throw new InputError(`Each row of the costs must hold ${counted(columns, 'finite number')}.`);
  }
  const sign = maximise ? -1 : 1;
  const match = (few: number, many: number, costAt: (i: number, j: number) => number) => {
    const edgesOf = (_: unknown, i: number) =>
      Array.from({ length: many }, (_, j) => ({ column: j, cost: sign * costAt(i, j) }));
    return matchRows(Array.from({ length: few }, edgesOf), many);
  };
  if (rows <= columns) return match(rows, columns, (row, column) => costs[row][column]);
  const columnOf = new Int32Array(rows).fill(-1);
  match(columns, rows, (column, row) => costs[row][column]).forEach((row, column) => {
    columnOf[row] = column;
  });
  return columnOf;
}
