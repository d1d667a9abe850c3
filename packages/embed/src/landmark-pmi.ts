import {
  checkInteger,
  type Matrix,
  normaliseRows,
  Random,
  type RunOptions,
  rowOf,
} from '@driftgraph/core';
import { Arena, type Control, checkMemory, createControl } from '@driftgraph/kernels';
import { staticGraph, type TemporalGraph } from '@driftgraph/temporal-graph';
import { drawLandmarks, growRegions, redrawRegions, strayComponents } from './regions.ts';
import { loadSparse } from './sparse-matrix.ts';
import { symmetricEigen } from './symmetric-eigen.ts';
import { centre, columnProducts, project } from './tall-matrix.ts';
import { unitRows } from './unit-rows.ts';
import { BAND, fillWalkPmi } from './walk-pmi.ts';

export interface LandmarkPmiOptions extends RunOptions {
  /** Default 128. Columns past the number of landmarks are zero. */
  dimensions?: number;
  /** The number of regions that nodes are placed against, at most 1024. Default 128. */
  landmarks?: number;
  /** The length of the walks. Default 24. */
  steps?: number;
}

export const LANDMARKS = 128;
export const MOST_LANDMARKS = 1024;
const SKETCH_STEPS = 8;
/** Variance below this share of the largest, or below this for each node, is rounding. */
const LEAST_VARIANCE = 1e-7;

/** U·√S of the centred matrix, which it overwrites. */
async function factorise(matrix: Matrix, dimensions: number, control: Control): Promise<Matrix> {
  centre(matrix);
  const products = await columnProducts(matrix, matrix, control);
  const { values, vectors } = symmetricEigen(products, matrix.columns);
  const least = LEAST_VARIANCE * Math.max(values[0], matrix.rows);
  const axes = vectors.slice(0, dimensions).map((vector, index) => {
    const scale = values[index] > least ? values[index] ** -0.25 : 0;
    return vector.map((value) => value * scale);
  });
  return project(matrix, axes, control);
}

/**
 * Gives each stray component a direction of its own. They have nothing in common, but being equally
 * far from every region would make them the tightest cluster of all.
 */
function placeStrays(embedding: Matrix, strays: Iterable<number[]>, random: Random): void {
  const { rows, columns, data } = embedding;
  const size = columns ** -0.5;
  for (const nodes of strays) {
    const direction = rowOf(embedding, nodes[0]);
    for (let i = 0; i < columns; i++) direction[i] = random.next() < 0.5 ? size : -size;
    for (const node of nodes) data.set(direction, node * columns);
  }
  // A node exactly at the mean has no direction either.
  for (let node = 0; node < rows; node++) {
    if (rowOf(embedding, node).every((value) => value === 0)) data[node * columns] = 1;
  }
}

/**
 * Places each node by how often walks from it visit each of some regions of the graph. Like
 * node2vec it factorises the walks' pointwise mutual information, but from exact probabilities.
 * Rows have length 1.
 *
 * @example const embedding = await landmarkPmi(graph, { dimensions: 64 });
 */
export async function landmarkPmi(
  graph: TemporalGraph,
  options: LandmarkPmiOptions = {},
): Promise<Matrix> {
  const { nodeCount, eventCount } = graph;
  const dimensions = checkInteger('dimensions', options.dimensions ?? 128);
  const wanted = checkInteger('landmarks', options.landmarks ?? LANDMARKS, 1, MOST_LANDMARKS);
  const steps = checkInteger('steps', options.steps ?? 24);
  const entries = Math.min(2 * eventCount, nodeCount ** 2);
  checkMemory(
    4 * nodeCount * (wanted + 2 * BAND + 2) + 8 * entries,
    4 * nodeCount * dimensions + 16 * entries,
    'Use a smaller graph or fewer dimensions.',
  );
  const allSteps = Math.ceil(wanted / BAND) * (SKETCH_STEPS + steps);
  const control = createControl(options, 'starting embedding', allSteps + 1);
  const random = new Random(options.seed);
  const pairs = staticGraph(graph);
  const { degrees } = pairs;

  using arena = new Arena();
  const transitions = loadSparse(arena, pairs, (node) => 1 / degrees[node]);
  const landmarks = drawLandmarks(pairs, wanted, random);
  const pmi = arena.matrix(nodeCount, Math.max(landmarks.length, 1));
  let regions = growRegions(pairs, landmarks, random);
  if (landmarks.length === wanted) {
    // Regions grown in the graph straddle communities. A sketch made from them gives purer ones.
    await fillWalkPmi(pmi, { transitions, degrees, regions, steps: SKETCH_STEPS }, control);
    const sketch = normaliseRows(await factorise(pmi, Math.ceil(wanted / 4), control));
    regions = await redrawRegions(sketch, landmarks, regions, control);
  }
  await fillWalkPmi(pmi, { transitions, degrees, regions, steps }, control);
  const embedding = unitRows(await factorise(pmi, dimensions, control), dimensions);
  placeStrays(embedding, strayComponents(pairs, regions), random);
  await control.finish();
  return embedding;
}
