import { createMatrix, type Matrix, normaliseRows, Random, rowOf } from '@driftgraph/core';
import { type Disc, placeDiscs } from './place-discs.ts';

export interface NodeMap {
  /** x and y for each listed node within its cluster's disc, in radii. */
  readonly offsets: Float32Array;
  readonly discs: readonly Disc[];
}

/** A cluster's centre and axes come from this many of its members, at most. */
const SAMPLE = 400;
const POWER_STEPS = 8;
/** A node is compared with this many of the clusters most like its own. */
const RIVALS = 8;
const JITTER = 0.3;
/** How far a node in full doubt leans out, in radii. */
const LEAN = 0.4;

function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  let i = 0;
  // Four at a time, as this is most of the time that a large report takes.
  for (; i + 3 < a.length; i += 4)
    sum += a[i] * b[i] + a[i + 1] * b[i + 1] + (a[i + 2] * b[i + 2] + a[i + 3] * b[i + 3]);
  for (; i < a.length; i++) sum += a[i] * b[i];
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

/** Spreads offsets over the unit disc by their rank in length, as a few outliers would hide the rest. */
function fillDisc(offsets: Float32Array, members: number[]): void {
  const lengths = members.map((i) => Math.sqrt(offsets[2 * i] ** 2 + offsets[2 * i + 1] ** 2));
  const order = Int32Array.from(members.keys()).sort((a, b) => lengths[a] - lengths[b]);
  order.forEach((member, rank) => {
    const share = (rank + 0.5) / members.length;
    const scale = (0.75 * Math.sqrt(share) + 0.25 * share ** 4) / (lengths[member] || 1);
    offsets[2 * members[member]] *= scale;
    offsets[2 * members[member] + 1] *= scale;
  });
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
  sizes: readonly number[],
): NodeMap {
  const random = new Random();
  const members = sizes.map((): number[] => []);
  for (let index = 0; index < nodes.length; index++) members[slotOfNode(nodes[index])]?.push(index);
  const shapes = members.map((list) =>
    shapeOf(
      points,
      list.map((index) => nodes[index]),
      random,
    ),
  );
  const products = shapes.map((a) => shapes.map((b) => dot(a.centre, b.centre)));
  const cosines = products.map((row, i) =>
    row.map((product, j) => product / (Math.sqrt(products[i][i] * products[j][j]) || 1)),
  );
  const discs = placeDiscs(sizes.map(Math.sqrt), cosines);
  const offsets = new Float32Array(2 * nodes.length).map(() => JITTER * random.normal());
  shapes.forEach(({ centre, axes }, own) => {
    const rivals = [...cosines[own].keys()]
      .filter((other) => other !== own && members[other].length > 0)
      .sort((a, b) => cosines[own][b] - cosines[own][a])
      .slice(0, RIVALS);
    const origins = axes.map((axis) => dot(centre, axis));
    const doubts = members[own].map((index) => {
      const row = rowOf(points, nodes[index]);
      const scale = 1 / (Math.sqrt(dot(row, row)) || 1);
      for (let i = 0; i < 2; i++) offsets[2 * index + i] += scale * dot(row, axes[i]) - origins[i];
      const [ownProduct, ownSquare] = [scale * dot(row, centre), products[own][own]];
      const found = { index, rival: own, doubt: 0 };
      for (const other of rivals) {
        const across = products[own][other];
        const along = scale * dot(row, shapes[other].centre) - ownProduct + ownSquare - across;
        // 0 at its own centre, and 1 half way to the other.
        const share = (2 * along) / (ownSquare - 2 * across + products[other][other]);
        if (share > found.doubt) Object.assign(found, { rival: other, doubt: share });
      }
      return found;
    });
    fillDisc(offsets, members[own]);
    for (const { index, rival, doubt } of doubts) {
      const [dx, dy] = [discs[rival].x - discs[own].x, discs[rival].y - discs[own].y];
      const lean = (LEAN * Math.min(1, doubt) ** 2) / (Math.sqrt(dx * dx + dy * dy) || 1);
      offsets[2 * index] += lean * dx;
      offsets[2 * index + 1] += lean * dy;
    }
  });
  return { offsets, discs };
}
