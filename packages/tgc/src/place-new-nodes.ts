import { createMatrix, type Matrix, normaliseRows, rowOf } from '@driftgraph/core';
import { buildHistoryIndex, type TemporalGraph } from '@driftgraph/temporal-graph';

/** Enough for a mean. */
const SAMPLED_ROWS = 2000;

/** The mean of the rows and of their lengths, from evenly spaced ones. */
function typicalRow(table: Matrix): { mean: Float32Array; length: number } {
  const count = Math.min(table.rows, SAMPLED_ROWS);
  const mean = new Float32Array(table.columns);
  let length = 0;
  for (let taken = 0; taken < count; taken++) {
    const row = rowOf(table, Math.floor((taken * table.rows) / count));
    let squares = 0;
    for (let i = 0; i < row.length; i++) {
      mean[i] += row[i] / count;
      squares += row[i] * row[i];
    }
    length += Math.sqrt(squares) / count;
  }
  return { mean, length };
}

/**
 * `known`, with a row added for each further node of the graph: the mean direction of its placed
 * neighbours, outwards from the known nodes. Strays, with no path to those, start at the mean of all.
 */
export function placeNewNodes(known: Matrix, graph: TemporalGraph): Matrix {
  if (known.rows === graph.nodeCount) return known;
  const { columns } = known;
  const placed = createMatrix(graph.nodeCount, columns, known.data);
  const { offsets, neighbours } = buildHistoryIndex(graph, true);
  const neighboursOf = (node: number) => neighbours.subarray(offsets[node], offsets[node + 1]);
  const newNodes = Array.from({ length: graph.nodeCount - known.rows }, (_, i) => known.rows + i);
  const typical = typicalRow(known);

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
    normaliseRows({ rows: 1, columns, data: row }, typical.length);
  }
  for (const node of newNodes) if (hops[node] === Infinity) rowOf(placed, node).set(typical.mean);
  return placed;
}
