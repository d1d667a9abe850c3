import type { Matrix } from '@driftgraph/core';
import { inSpans, type Work } from '@driftgraph/core/internal';
import { Arena, dotRows, squareRows } from '@driftgraph/kernels/internal';

const ROWS_PER_BLOCK = 256;

/** (5) Calls `visit` with each point's q, where q_k ∝ 1 / (1 + ‖z − c_k‖²). */
export function* visitSoftAssignments(
  points: Matrix,
  given: Matrix,
  visit: (point: number, q: Float64Array) => void,
): Work {
  const { rows: clusters, columns: width } = given;
  using arena = new Arena();
  const centres = arena.float32(given.data);
  const block = arena.float32(ROWS_PER_BLOCK * width);
  const dots = arena.float32(ROWS_PER_BLOCK * clusters);
  const squares = arena.float32(ROWS_PER_BLOCK);
  const centreSquares = arena.float32(clusters);
  squareRows(centreSquares, centres, null, clusters, width);
  const q = new Float64Array(clusters);
  const visitBlock = (first: number, count: number) => {
    block.set(points.data.subarray(first * width, (first + count) * width));
    dotRows(dots, block, null, count, centres, null, clusters, width);
    squareRows(squares, block, null, count, width);
    for (let i = 0; i < count; i++) {
      let sum = 0;
      for (let k = 0; k < clusters; k++) {
        q[k] = 1 / (1 + Math.abs(squares[i] + centreSquares[k] - 2 * dots[i * clusters + k]));
        sum += q[k];
      }
      for (let k = 0; k < clusters; k++) q[k] /= sum;
      visit(first + i, q);
    }
  };
  for (let first = 0; first < points.rows; first += ROWS_PER_BLOCK) {
    visitBlock(first, Math.min(ROWS_PER_BLOCK, points.rows - first));
    yield ROWS_PER_BLOCK * clusters;
  }
}

/** (6) Writes each node's p into `targets`, nodes × clusters: p_k ∝ q_k² / Σ_nodes q_k. */
export function* fillTargets(targets: Float32Array, points: Matrix, centres: Matrix): Work {
  const clusters = centres.rows;
  const totals = new Float64Array(clusters);
  yield* visitSoftAssignments(points, centres, (point, q) => {
    for (let k = 0; k < clusters; k++) {
      targets[point * clusters + k] = q[k] * q[k];
      totals[k] += q[k];
    }
  });
  const sharpen = (first: number, end: number) => {
    for (let at = first * clusters; at < end * clusters; at += clusters) {
      let sum = 0;
      for (let k = 0; k < clusters; k++) sum += targets[at + k] / totals[k];
      for (let k = 0; k < clusters; k++) targets[at + k] /= totals[k] * sum;
    }
  };
  yield* inSpans(points.rows, sharpen, clusters);
}
