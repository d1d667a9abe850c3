import {
  checkInteger,
  deriveSeed,
  type Matrix,
  normaliseRows,
  Random,
  type RunOptions,
  rowOf,
} from '@driftgraph/core';
import {
  Arena,
  addRows,
  type Control,
  checkMemory,
  createControl,
} from '@driftgraph/kernels/internal';
import {
  connectedComponents,
  dampHubs,
  type StaticGraph,
  staticGraph,
  type TemporalGraph,
} from '@driftgraph/temporal-graph';
import { drawLandmarks, growRegions, NO_REGION, redrawRegions } from './regions.ts';
import { loadSparse } from './sparse-matrix.ts';
import { symmetricEigen } from './symmetric-eigen.ts';
import { columnProducts, project } from './tall-matrix.ts';
import { unitRows } from './unit-rows.ts';
import { BAND, fillWalkPmi } from './walk-pmi.ts';

export interface LandmarkPmiOptions extends RunOptions {
  /** Default 128. Columns past the number of landmarks are zero. */
  dimensions?: number;
  /** The number of regions that nodes are placed against, at most 1024. Default 128. */
  landmarks?: number;
  /** The length of the walks. Default: the root of the number of nodes, from 8 to 24. */
  steps?: number;
}

export const LANDMARKS = 128;
export const MOST_LANDMARKS = 1024;
const SKETCH_STEPS = 8;
const MOST_USUAL_STEPS = 24;
/** Variance below this share of the largest, or below this for each node, is rounding. */
const LEAST_VARIANCE = 1e-7;

/** A long walk has soon been everywhere in a small graph, and its later steps only blur the first. */
const usualSteps = (nodes: number) =>
  Math.min(Math.max(Math.round(Math.sqrt(nodes)), SKETCH_STEPS), MOST_USUAL_STEPS);

/**
 * Centres the rows, whose means tell only how remote a node is, and then the columns. Strays, in
 * components without a landmark, count for nothing and become zeros.
 */
function centre(matrix: Matrix, regions: Int32Array): void {
  const { rows, columns, data } = matrix;
  using arena = new Arena();
  const covered = arena.int32(rows);
  const sums = new Float64Array(columns);
  let count = 0;
  for (let node = 0; node < rows; node++) {
    const row = rowOf(matrix, node);
    if (regions[node] === NO_REGION) {
      row.fill(0);
      continue;
    }
    covered[count++] = node;
    let remoteness = 0;
    for (let i = 0; i < columns; i++) remoteness += row[i];
    remoteness /= columns;
    for (let i = 0; i < columns; i++) {
      row[i] -= remoteness;
      sums[i] += row[i];
    }
  }
  const mean = arena.float32(sums.map((sum) => sum / count));
  addRows(data, covered, mean, arena.int32(count), count, columns, -1);
}

/** U·√S of the centred matrix, which it overwrites. */
async function factorise(
  matrix: Matrix,
  regions: Int32Array,
  dimensions: number,
  control: Control,
): Promise<Matrix> {
  centre(matrix, regions);
  const products = await columnProducts(matrix, matrix, control);
  const { values, vectors } = symmetricEigen(products, matrix.columns);
  const least = LEAST_VARIANCE * Math.max(values[0], matrix.rows);
  const axes = vectors.slice(0, dimensions).map((vector, index) => {
    const scale = values[index] > least ? values[index] ** -0.25 : 0;
    return vector.map((value) => value * scale);
  });
  return project(matrix, axes, control);
}

/** Rows of zeros get a random direction for each component, since strays have nothing in common. */
function placeStrays(embedding: Matrix, pairs: StaticGraph, seed: number): void {
  const size = embedding.columns ** -0.5;
  const random = new Random();
  let components: Int32Array | undefined;
  for (let node = 0; node < embedding.rows; node++) {
    const row = rowOf(embedding, node);
    if (row.some((value) => value !== 0)) continue;
    components ??= connectedComponents(pairs);
    random.reseed(deriveSeed(seed, components[node]));
    for (let i = 0; i < row.length; i++) row[i] = random.next() < 0.5 ? size : -size;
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
  const { seed = 0 } = options;
  const dimensions = checkInteger('dimensions', options.dimensions ?? 128);
  const wanted = checkInteger('landmarks', options.landmarks ?? LANDMARKS, 1, MOST_LANDMARKS);
  const steps = checkInteger('steps', options.steps ?? usualSteps(nodeCount));
  const sketchSteps = Math.min(steps, SKETCH_STEPS);
  const entries = Math.min(2 * eventCount, nodeCount ** 2);
  checkMemory(
    4 * nodeCount * (wanted + 2 * BAND + 2) + 8 * entries,
    4 * nodeCount * dimensions + 16 * entries,
    'Use a smaller graph or fewer dimensions.',
  );
  const allSteps = Math.ceil(wanted / BAND) * (sketchSteps + steps);
  const control = createControl(options, 'starting embedding', allSteps + 1);
  const random = new Random(deriveSeed(seed, -1));
  const pairs = dampHubs(staticGraph(graph));
  const { degrees } = pairs;

  using arena = new Arena();
  const transitions = loadSparse(arena, pairs, (node) => 1 / degrees[node]);
  const landmarks = drawLandmarks(pairs, wanted, random);
  const pmi = arena.matrix(nodeCount, Math.max(landmarks.length, 1));
  let regions = growRegions(pairs, landmarks, random);
  if (landmarks.length === wanted) {
    // Regions grown in the graph straddle communities. A sketch made from them gives purer ones.
    await fillWalkPmi(pmi, { transitions, degrees, regions, steps: sketchSteps }, control);
    const sketch = normaliseRows(await factorise(pmi, regions, Math.ceil(wanted / 4), control));
    regions = await redrawRegions(sketch, landmarks, regions, control);
  }
  await fillWalkPmi(pmi, { transitions, degrees, regions, steps }, control);
  const embedding = unitRows(await factorise(pmi, regions, dimensions, control), dimensions);
  placeStrays(embedding, pairs, seed);
  await control.finish();
  return embedding;
}
