import { createMatrix, type Matrix, normaliseRows, rowOf } from '@driftgraph/core';
import { buildHistoryIndex, type TemporalGraph } from '@driftgraph/temporal-graph';

/**
 * `known`, with a row added for each further node of the graph: the mean direction of its placed
 * neighbours, outwards from the known nodes. Strays, with no path to those, start at the mean of all.
 */
export function placeNewNodes(
  known: Matrix,
  graph: TemporalGraph,
): { placed: Matrix; strays: number[] } {
  const { columns } = known;
  const placed = createMatrix(graph.nodeCount, columns, known.data);
  const { offsets, neighbours } = buildHistoryIndex(graph, true);
  const neighboursOf = (node: number) => neighbours.subarray(offsets[node], offsets[node + 1]);
  const newNodes = Array.from({ length: graph.nodeCount - known.rows }, (_, i) => known.rows + i);

  const mean = new Float32Array(columns);
  let usualLength = 0;
  for (let node = 0; node < known.rows; node++) {
    const row = rowOf(known, node);
    let squares = 0;
    for (let i = 0; i < columns; i++) {
      mean[i] += row[i] / known.rows;
      squares += row[i] * row[i];
    }
    usualLength += Math.sqrt(squares) / known.rows;
  }

  const hops = new Float64Array(graph.nodeCount).fill(Infinity, known.rows);
  const queue = newNodes.filter((node) => neighboursOf(node).some((other) => other < known.rows));
  for (const node of queue) hops[node] = 1;
  for (const node of queue) {
    const row = rowOf(placed, node);
    for (const other of neighboursOf(node)) {
      if (hops[other] < hops[node]) {
        for (let i = 0; i < columns; i++) row[i] += placed.data[other * columns + i];
      } else if (hops[other] === Infinity) {
        hops[other] = hops[node] + 1;
        queue.push(other);
      }
    }
    normaliseRows({ rows: 1, columns, data: row }, usualLength);
  }
  const strays = newNodes.filter((node) => hops[node] === Infinity);
  for (const node of strays) rowOf(placed, node).set(mean);
  return { placed, strays };
}
