import {
  checkInteger,
  createMatrix,
  deriveSeed,
  type Matrix,
  Random,
  type RunOptions,
  rowOf,
} from '@driftgraph/core';
import { inSlabs, type Work } from '@driftgraph/core/internal';
import { Arena, type Control, checkMemory, createControl } from '@driftgraph/kernels/internal';
import type { TemporalGraph } from '@driftgraph/temporal-graph';
import { damped, findComponents, mostEntries, pairsOf } from '@driftgraph/temporal-graph/internal';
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
function* centre(matrix: Matrix, regions: Int32Array): Work {
  const { columns } = matrix;
  const sums = new Float64Array(columns);
  let count = 0;
  yield* inSlabs(matrix, ({ rows, data }, first) => {
    for (let row = 0, start = 0; row < rows; row++, start += columns) {
      if (regions[first + row] === NO_REGION) continue;
      let remoteness = 0;
      for (let i = 0; i < columns; i++) remoteness += data[start + i];
      remoteness /= columns;
      for (let i = 0; i < columns; i++) {
        data[start + i] -= remoteness;
        sums[i] += data[start + i];
      }
      count++;
    }
  });
  const mean = Float32Array.from(sums, (sum) => sum / count);
  yield* inSlabs(matrix, ({ rows, data }, first) => {
    for (let row = 0, start = 0; row < rows; row++, start += columns) {
      if (regions[first + row] === NO_REGION) data.fill(0, start, start + columns);
      else for (let i = 0; i < columns; i++) data[start + i] -= mean[i];
    }
  });
}

/** U·√S of the centred matrix, which it overwrites. */
async function factorise(
  matrix: Matrix,
  regions: Int32Array,
  dimensions: number,
  control: Control,
): Promise<Matrix> {
  await control.perform(centre(matrix, regions));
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
function placeStrays(embedding: Matrix, components: Int32Array, seed: number): Work {
  const size = embedding.columns ** -0.5;
  const random = new Random();
  return inSlabs(embedding, (slab, first) => {
    for (let place = 0; place < slab.rows; place++) {
      const row = rowOf(slab, place);
      if (row.some((value) => value !== 0)) continue;
      random.reseed(deriveSeed(seed, components[first + place]));
      for (let i = 0; i < row.length; i++) row[i] = random.next() < 0.5 ? size : -size;
    }
  });
}

/** The walk's transitions, its landmarks and their first regions. The damped pairs are not kept. */
function* prepareWalk(arena: Arena, graph: TemporalGraph, wanted: number, random: Random) {
  const pairs = yield* damped(yield* pairsOf(graph));
  const { degrees } = pairs;
  const transitions = yield* loadSparse(arena, pairs, (node) => 1 / degrees[node]);
  const landmarks = yield* drawLandmarks(pairs, wanted, random);
  const regions = yield* growRegions(pairs, landmarks, random);
  return { transitions, degrees, landmarks, regions, components: yield* findComponents(pairs) };
}

/** The bytes that `landmarkPmi` needs in the kernels' memory, and outside it. */
export function landmarkPmiMemory(
  graph: TemporalGraph,
  landmarks: number,
  dimensions: number,
): [number, number] {
  const [nodes, entries] = [graph.nodeCount, mostEntries(graph)];
  const columns = landmarks + (dimensions === landmarks ? 0 : dimensions);
  return [4 * nodes * (2 * BAND + 2) + 8 * entries, 4 * nodes * columns + 12 * entries];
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
  const { nodeCount } = graph;
  const { seed = 0 } = options;
  const dimensions = checkInteger('dimensions', options.dimensions ?? 128);
  const wanted = checkInteger('landmarks', options.landmarks ?? LANDMARKS, 1, MOST_LANDMARKS);
  const steps = checkInteger('steps', options.steps ?? usualSteps(nodeCount));
  const sketchSteps = Math.min(steps, SKETCH_STEPS);
  checkMemory(
    ...landmarkPmiMemory(graph, wanted, dimensions),
    'Use a smaller graph or fewer dimensions.',
  );
  const allSteps = Math.ceil(wanted / BAND) * (sketchSteps + steps);
  const control = createControl(options, 'starting embedding', allSteps + 1);
  const random = new Random(deriveSeed(seed, -1));

  using arena = new Arena();
  const walk = await control.perform(prepareWalk(arena, graph, wanted, random));
  const { landmarks } = walk;
  const pmi = createMatrix(nodeCount, Math.max(landmarks.length, 1));
  let { regions } = walk;
  if (landmarks.length === wanted) {
    // Regions grown in the graph straddle communities. A sketch made from them gives purer ones.
    await fillWalkPmi(pmi, { ...walk, steps: sketchSteps }, control);
    const sketch = await factorise(pmi, regions, Math.ceil(wanted / 4), control);
    await control.perform(unitRows(sketch, sketch));
    regions = await redrawRegions(sketch, landmarks, regions, control);
  }
  await fillWalkPmi(pmi, { ...walk, regions, steps }, control);
  const factors = await factorise(pmi, regions, dimensions, control);
  const embedding = dimensions === pmi.columns ? factors : createMatrix(nodeCount, dimensions);
  await control.perform(unitRows(factors, embedding));
  await control.perform(placeStrays(embedding, walk.components, seed));
  await control.finish();
  return embedding;
}
