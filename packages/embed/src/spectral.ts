import {
  checkInteger,
  checkNumber,
  createMatrix,
  type Matrix,
  Random,
  type RunOptions,
} from '@driftgraph/core';
import {
  Arena,
  addRows,
  type Control,
  checkMemory,
  createControl,
  defineTask,
  Job,
} from '@driftgraph/kernels/internal';
import { staticGraph, type TemporalGraph, type Weighting } from '@driftgraph/temporal-graph';
import {
  loadSparse,
  multiplyChunk,
  NODES_PER_CHUNK,
  rowsOfChunk,
  type SparseMatrix,
} from './sparse-matrix.ts';
import { symmetricEigen } from './symmetric-eigen.ts';
import { columnProducts, project } from './tall-matrix.ts';
import { unitRows } from './unit-rows.ts';

export interface SpectralOptions extends RunOptions {
  /** The number of eigenvectors. The number of clusters is the usual choice. */
  dimensions: number;
  /** Default `log`. */
  weighting?: Weighting;
  /** Degrees are raised by this many times their mean, which mutes dangling pieces. Default 0.1. */
  regularisation?: number;
}

const MOST_ROUNDS = 60;
const MOST_DEGREE = 16;
/** A filter that stretched some vectors more than this would drown the others in float32. */
const MOST_STRETCH = 100;
/** Stops when no wanted eigenvalue rises by more in a round. */
const TOLERANCE = 1e-6;

interface Recurrence {
  readonly matrix: SparseMatrix;
  readonly tables: Matrix[];
}

/** Table step + 1 = scale × (matrix − middle) × table step − carry × table step − 1, round a ring of three. */
const recur = defineTask(import.meta.url, 'recur', ({ matrix, tables }: Recurrence) => {
  const width = tables[0].columns;
  return (chunk, [step, scale, middle, carry]) => {
    const [first, end] = rowsOfChunk(matrix, chunk);
    const [now, next, before] = [0, 1, 2].map((ahead) => tables[(step + ahead) % 3].data);
    multiplyChunk(next, matrix, now, width, chunk);
    const out = next.subarray(first * width);
    const add = (table: Float32Array, factor: number) =>
      addRows(out, null, table.subarray(first * width), null, end - first, width, factor);
    add(next, scale - 1);
    add(now, -scale * middle);
    add(before, -carry);
  };
});

async function orthonormalise(block: Matrix, control: Control): Promise<void> {
  const products = await columnProducts(block, block, control);
  const { values, vectors } = symmetricEigen(products, block.columns);
  const axes = vectors.map((vector, index) => {
    const length = Math.sqrt(Math.max(values[index], 1e-7 * values[0]));
    return vector.map((value) => value / length);
  });
  await project(block, axes, control);
}

/** Subspace iteration with a Chebyshev filter. The first table ends as the eigenvectors, largest first. */
async function findEigenvectors(state: Recurrence, wanted: number, control: Control) {
  const [block, image] = state.tables;
  using job = new Job(recur(state), control.threads);
  const chunks = Math.ceil(block.rows / NODES_PER_CHUNK);
  let before: number[] = [];
  for (let round = 1; ; round++) {
    // The second pass removes the rounding of the first.
    await orthonormalise(block, control);
    await orthonormalise(block, control);
    job.run(chunks, 0, 1, 0, 0);
    const products = await columnProducts(block, image, control);
    const { values, vectors } = symmetricEigen(products, block.columns);
    await project(block, vectors, control);
    const settled = values.slice(0, wanted).every((value, i) => value - before[i] < TOLERANCE);
    if (settled || round === MOST_ROUNDS || block.columns === block.rows) return;
    before = values;

    // The filter stays within ±1 from −1 up to the block's least value, and soars above that.
    const radius = Math.min(Math.max(values[block.columns - 1] + 1, 0.1), 1.98) / 2;
    const middle = radius - 1;
    const safeDegree = Math.acosh(MOST_STRETCH) / Math.acosh((1 - middle) / radius);
    const degree = Math.min(Math.floor(safeDegree), MOST_DEGREE);
    for (let step = 0; step < degree; step++) {
      job.run(chunks, step, (step > 0 ? 2 : 1) / radius, middle, step > 0 ? 1 : 0);
      await control.pause();
    }
    block.data.set(state.tables[degree % 3].data);
    await control.pause(1);
  }
}

/**
 * The top eigenvectors of D^-½ A D^-½, with regularised degrees D, as columns. Rows have length 1,
 * except that a node without neighbours has zeros.
 *
 * @example const embedding = await spectral(graph, { dimensions: 8 });
 */
export async function spectral(graph: TemporalGraph, options: SpectralOptions): Promise<Matrix> {
  const { nodeCount } = graph;
  const dimensions = checkInteger('dimensions', options.dimensions);
  const regularisation = checkNumber('regularisation', options.regularisation ?? 0.1);
  const wanted = Math.min(dimensions, nodeCount);
  const width = Math.min(8 * Math.ceil((1.25 * wanted + 6) / 8), nodeCount);
  checkMemory(
    12 * nodeCount * width + 16 * graph.eventCount,
    4 * nodeCount * dimensions + 32 * graph.eventCount,
    'Use a smaller graph or fewer dimensions.',
  );
  const control = createControl(options, 'spectral', MOST_ROUNDS);
  const pairs = staticGraph(graph, options.weighting);
  const raise = (regularisation * pairs.degrees.reduce((sum, degree) => sum + degree)) / nodeCount;
  const scales = pairs.degrees.map((degree) => (degree + raise) ** -0.5);

  using arena = new Arena();
  const matrix = await control.perform(
    loadSparse(arena, pairs, (node, other) => scales[node] * scales[other]),
  );
  const tables = [0, 1, 2].map(() => arena.matrix(nodeCount, width));
  const [block] = tables;
  const random = new Random(options.seed);
  for (let i = 0; i < block.data.length; i++) {
    block.data[i] = width === nodeCount ? +(i % (width + 1) === 0) : random.next() - 0.5;
  }
  await findEigenvectors({ matrix, tables }, wanted, control);
  for (let node = 0; node < nodeCount; node++) {
    const row = block.data.subarray(node * width, node * width + wanted);
    block.data.set(pairs.degrees[node] > 0 ? row : row.fill(0), node * wanted);
  }
  const embedding = await control.perform(
    unitRows({ ...block, columns: wanted }, createMatrix(nodeCount, dimensions)),
  );
  await control.finish();
  return embedding;
}
