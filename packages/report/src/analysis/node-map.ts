import { createMatrix, type Matrix, normaliseRows, Random, rowOf } from '@driftgraph/core';
import { type Disc, placeDiscs } from './place-discs.ts';

export interface NodeMap {
  /** x and y for each listed node, NaN if its cluster is not shown. */
  readonly positions: Float32Array;
  readonly discs: readonly Disc[];
}

/** A cluster's centre and axes come from this many of its members, at most. */
const SAMPLE = 400;
const POWER_STEPS = 8;
/** A node is compared with this many of the clusters most like its own. */
const RIVALS = 8;
const JITTER = 0.35;

function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

function addScaled(sum: Float32Array, row: Float32Array, factor: number): void {
  for (let i = 0; i < sum.length; i++) sum[i] += factor * row[i];
}

/** The mean of the members' unit rows, and their two principal axes scaled to unit variance. */
function shapeOf(points: Matrix, members: number[], random: Random) {
  const sample = createMatrix(Math.min(SAMPLE, members.length), points.columns);
  const rows = Array.from({ length: sample.rows }, (_, i) => rowOf(sample, i));
  rows.forEach((row, i) => {
    row.set(rowOf(points, members[Math.floor((i * members.length) / rows.length)]));
  });
  normaliseRows(sample);
  const centre = new Float32Array(points.columns);
  for (const row of rows) addScaled(centre, row, 1 / rows.length);
  for (const row of rows) addScaled(row, centre, -1);
  const axes = [0, 1].map(() => {
    let axis = centre.map(() => random.normal());
    for (let step = 0; step < POWER_STEPS; step++) {
      const next = new Float32Array(axis.length);
      for (const row of rows) addScaled(next, row, dot(row, axis));
      const length = Math.sqrt(dot(next, next)) || 1;
      axis = next.map((value) => value / length);
    }
    let squares = 0;
    for (const row of rows) {
      const along = dot(row, axis);
      squares += along * along;
      addScaled(row, axis, -along);
    }
    const spread = Math.max(0.01, Math.sqrt(squares / (rows.length || 1)));
    return axis.map((value) => value / spread);
  });
  return { centre, axes };
}

/**
 * Gives each cluster a disc, beside the clusters most like it. A node lies along its cluster's two
 * principal axes, and is drawn out towards the next nearest cluster as far as it is in doubt.
 * This takes linear time, and no plain projection keeps 40 clusters apart.
 */
export function mapNodes(
  points: Matrix,
  nodes: Int32Array,
  slotOfNode: (node: number) => number,
  slotCount: number,
): NodeMap {
  const random = new Random();
  const members = Array.from({ length: slotCount }, (): number[] => []);
  for (const node of nodes) members[slotOfNode(node)]?.push(node);
  const shapes = members.map((list) => shapeOf(points, list, random));
  const products = shapes.map((a) => shapes.map((b) => dot(a.centre, b.centre)));
  const cosines = products.map((row, i) =>
    row.map((product, j) => product / (Math.sqrt(products[i][i] * products[j][j]) || 1)),
  );
  const discs = placeDiscs(
    members.map(({ length }) => Math.sqrt(length)),
    cosines,
  );
  const rivals = cosines.map((row, own) =>
    [...row.keys()]
      .filter((other) => other !== own && members[other].length > 0)
      .sort((a, b) => row[b] - row[a])
      .slice(0, RIVALS),
  );
  const offsets = shapes.map(({ centre, axes }) => axes.map((axis) => dot(centre, axis)));

  const positions = new Float32Array(2 * nodes.length).fill(Number.NaN);
  nodes.forEach((node, index) => {
    const own = slotOfNode(node);
    if (!(own >= 0)) return;
    const row = rowOf(points, node);
    const scale = 1 / (Math.sqrt(dot(row, row)) || 1);
    const { centre, axes } = shapes[own];
    const [u, v] = axes.map(
      (axis, i) => scale * dot(row, axis) - offsets[own][i] + JITTER * random.normal(),
    );
    // This radius spreads a round Gaussian over the disc, a little more densely in the middle.
    const length = Math.hypot(u, v) || 1;
    const disc = discs[own];
    const radius = disc.radius * 0.95 * (1 - Math.exp(-0.35 * length * length)) ** 0.5;
    let [x, y] = [disc.x + (u / length) * radius, disc.y + (v / length) * radius];

    const ownProduct = scale * dot(row, centre);
    let [rival, doubt] = [disc, 0];
    for (const other of rivals[own]) {
      const [ownSquare, across] = [products[own][own], products[own][other]];
      const along = scale * dot(row, shapes[other].centre) - ownProduct + ownSquare - across;
      // 0 at its own centre, and 1 half way to the other.
      const share = (2 * along) / (ownSquare - 2 * across + products[other][other]);
      if (share > doubt) [rival, doubt] = [discs[other], Math.min(1, share)];
    }
    const distance = Math.hypot(rival.x - disc.x, rival.y - disc.y) || 1;
    const lean = (0.45 * doubt * doubt * disc.radius) / distance;
    x += lean * (rival.x - disc.x);
    y += lean * (rival.y - disc.y);
    positions[2 * index] = x;
    positions[2 * index + 1] = y;
  });
  return { positions, discs };
}
