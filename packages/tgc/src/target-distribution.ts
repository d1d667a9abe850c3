import type { Matrix } from '@driftgraph/core';
import { Arena, dotRows, pairedDots } from '@driftgraph/kernels/internal';

const ROWS_PER_BLOCK = 256;

/** (5) Calls `visit` with each point's q, where q_k ∝ 1 / (1 + ‖z − c_k‖²). */
export function visitSoftAssignments(
  points: Matrix,
  given: Matrix,
  visit: (point: number, q: Float64Array) => void,
): void {
  const { rows: clusters, columns: width } = given;
  using arena = new Arena();
  const centres = arena.float32(given.data);
  const block = arena.float32(ROWS_PER_BLOCK * width);
  const dots = arena.float32(ROWS_PER_BLOCK * clusters);
  const squares = arena.float32(ROWS_PER_BLOCK);
  const centreSquares = arena.float32(clusters);
  pairedDots(centreSquares, centres, null, centres, null, clusters, width);
  const q = new Float64Array(clusters);
  for (let first = 0; first < points.rows; first += ROWS_PER_BLOCK) {
    const count = Math.min(ROWS_PER_BLOCK, points.rows - first);
    block.set(points.data.subarray(first * width, (first + count) * width));
    dotRows(dots, block, null, count, centres, null, clusters, width);
    pairedDots(squares, block, null, block, null, count, width);
    for (let i = 0; i < count; i++) {
      let sum = 0;
      for (let k = 0; k < clusters; k++) {
        q[k] = 1 / (1 + Math.max(squares[i] + centreSquares[k] - 2 * dots[i * clusters + k], 0));
        sum += q[k];
      }
      for (let k = 0; k < clusters; k++) q[k] /= sum;
      visit(first + i, q);
    }
  }
}

/** (6) Writes each node's p into `targets`, nodes × clusters: p_k ∝ q_k² / Σ_nodes q_k. */
export function fillTargets(targets: Float32Array, points: Matrix, centres: Matrix): void {
  const clusters = centres.rows;
  const totals = new Float64Array(clusters);
  visitSoftAssignments(points, centres, (point, q) => {
    targets.set(q, point * clusters);
    for (let k = 0; k < clusters; k++) totals[k] += q[k];
  });
  for (let at = 0; at < targets.length; at += clusters) {
    let sum = 0;
    for (let k = 0; k < clusters; k++) sum += targets[at + k] ** 2 / totals[k];
    for (let k = 0; k < clusters; k++) targets[at + k] = targets[at + k] ** 2 / totals[k] / sum;
  }
}
