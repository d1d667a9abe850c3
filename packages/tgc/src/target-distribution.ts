import type { Matrix } from '@driftgraph/core';
import { Arena, dotRows, pairedDots } from '@driftgraph/kernels';

const ROWS_PER_BLOCK = 256;

/**
 * (5, 6) Writes each node's p, then its Σ p ln p, into `targets`: p_k ∝ q_k² / Σ_nodes q_k.
 * `centres` is in the kernels' memory.
 */
export function fillTargets(targets: Float32Array, points: Matrix, centres: Matrix): void {
  const { rows: clusters, columns: width } = centres;
  const stride = clusters + 1;
  using arena = new Arena();
  const block = arena.float32(ROWS_PER_BLOCK * width);
  const dots = arena.float32(ROWS_PER_BLOCK * clusters);
  const squares = arena.float32(ROWS_PER_BLOCK);
  const centreSquares = arena.float32(clusters);
  pairedDots(centreSquares, centres.data, null, centres.data, null, clusters, width);

  const totals = new Float64Array(clusters);
  const row = new Float64Array(clusters);
  for (let first = 0; first < points.rows; first += ROWS_PER_BLOCK) {
    const count = Math.min(ROWS_PER_BLOCK, points.rows - first);
    block.set(points.data.subarray(first * width, (first + count) * width));
    dotRows(dots, block, null, count, centres.data, null, clusters, width);
    pairedDots(squares, block, null, block, null, count, width);
    for (let i = 0; i < count; i++) {
      let sum = 0;
      for (let k = 0; k < clusters; k++) {
        const distance = squares[i] + centreSquares[k] - 2 * dots[i * clusters + k];
        row[k] = 1 / (1 + Math.max(distance, 0));
        sum += row[k];
      }
      for (let k = 0; k < clusters; k++) {
        targets[(first + i) * stride + k] = row[k] / sum;
        totals[k] += row[k] / sum;
      }
    }
  }

  for (let at = 0; at < targets.length; at += stride) {
    let sum = 0;
    for (let k = 0; k < clusters; k++) {
      row[k] = targets[at + k] ** 2 / totals[k];
      sum += row[k];
    }
    let negativeEntropy = 0;
    for (let k = 0; k < clusters; k++) {
      const p = row[k] / sum;
      targets[at + k] = p;
      if (p > 0) negativeEntropy += p * Math.log(p);
    }
    targets[at + clusters] = negativeEntropy;
  }
}
