import { createMatrix, type Matrix } from '@driftgraph/core';
import { Arena, dotRows, pairedDots } from '@driftgraph/kernels';

const BLOCK = 256;
/** Keeps the shares finite where every point sits on its centre. */
const LEAST_VARIANCE = 1e-12;

/** Calls `visit` with each point's squared distances to the centres, less its own squared length. */
function eachPoint(
  points: Matrix,
  centres: Matrix,
  visit: (point: number, gaps: Float64Array) => void,
): void {
  const { rows: clusters, columns } = centres;
  using arena = new Arena();
  const table = arena.float32(centres.data);
  const squares = arena.float32(clusters);
  pairedDots(squares, table, null, table, null, clusters, columns);
  const block = arena.float32(BLOCK * columns);
  const dots = arena.float32(BLOCK * clusters);
  const gaps = new Float64Array(clusters);
  for (let first = 0; first < points.rows; first += BLOCK) {
    const count = Math.min(BLOCK, points.rows - first);
    block.set(points.data.subarray(first * columns, (first + count) * columns));
    dotRows(dots, block, null, count, table, null, clusters, columns);
    for (let i = 0; i < count; i++) {
      for (let k = 0; k < clusters; k++) gaps[k] = squares[k] - 2 * dots[i * clusters + k];
      visit(first + i, gaps);
    }
  }
}

/** The mean squared offset of a point from its centre, along the line to the next nearest centre. */
function varianceTowardsRivals(points: Matrix, centres: Matrix): number {
  const apart: Float64Array[] = [];
  eachPoint(centres, centres, (centre, gaps) => apart.push(gaps.map((gap) => gap - gaps[centre])));
  let sum = 0;
  eachPoint(points, centres, (_, gaps) => {
    let [own, rival] = [0, -1];
    for (let k = 1; k < gaps.length; k++) {
      if (gaps[k] < gaps[own]) [own, rival] = [k, own];
      else if (rival < 0 || gaps[k] < gaps[rival]) rival = k;
    }
    const between = apart[own][rival];
    if (between > LEAST_VARIANCE) sum += (between - gaps[rival] + gaps[own]) ** 2 / (4 * between);
  });
  return Math.max(sum / points.rows, LEAST_VARIANCE);
}

/** Calls `visit` with each point's shares in the clusters, which sum to 1. */
export function eachShare(
  points: Matrix,
  centres: Matrix,
  visit: (point: number, shares: Float64Array) => void,
): void {
  const variance = varianceTowardsRivals(points, centres);
  eachPoint(points, centres, (point, gaps) => {
    let [least, sum] = [Infinity, 0];
    for (const gap of gaps) least = Math.min(least, gap);
    for (let k = 0; k < gaps.length; k++) {
      gaps[k] = Math.exp((least - gaps[k]) / (2 * variance));
      sum += gaps[k];
    }
    for (let k = 0; k < gaps.length; k++) gaps[k] /= sum;
    visit(point, gaps);
  });
}

/** Each node's share in each cluster, nodes × clusters. A row sums to 1. */
export function softAssignments(
  embedding: Matrix,
  _graph: unknown,
  { centres }: { assignments: Int32Array; centres: Matrix },
): Matrix {
  const result = createMatrix(embedding.rows, centres.rows);
  eachShare(embedding, centres, (point, shares) => result.data.set(shares, point * centres.rows));
  return result;
}
