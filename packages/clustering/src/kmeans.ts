import {
  checkInteger,
  createPacer,
  deriveSeed,
  type Matrix,
  Random,
  type RunOptions,
} from '@driftgraph/core';
import { Arena, checkMemory } from '@driftgraph/kernels';
import { type KmeansResult, refineCentres } from './lloyd.ts';
import { loadPoints, type PointSet } from './point-set.ts';
import { seedCentres } from './seeding.ts';

export interface KmeansOptions extends RunOptions {
  clusters: number;
  /** Default 20. */
  restarts?: number;
}

/** Past this many points, and this many for each cluster, restarts compete on a sample. */
const SAMPLE = 100_000;
const SAMPLE_PER_CLUSTER = 500;

/** `count` different rows in rising order, or undefined where that is all of them. */
function sampleRows(rows: number, count: number, random: Random): Int32Array | undefined {
  if (count >= rows) return undefined;
  const order = random.shuffle(new Int32Array(rows).map((_, row) => row));
  return order.slice(0, count).sort();
}

function moveCentres(centres: Matrix, { mean }: PointSet, sign: number): Matrix {
  const data = centres.data.map((value, i) => value + sign * mean[i % centres.columns]);
  return { ...centres, data };
}

/**
 * k-means with k-means++ seeding: the restart with the least inertia.
 *
 * @example const { assignments } = await kmeans(points, { clusters: 3 });
 */
export async function kmeans(points: Matrix, options: KmeansOptions): Promise<KmeansResult> {
  const { threads, seed = 0 } = options;
  const clusters = checkInteger('clusters', options.clusters, 1, points.rows);
  const restarts = checkInteger('restarts', options.restarts ?? 20);
  const sampleSize = Math.min(Math.max(SAMPLE, SAMPLE_PER_CLUSTER * clusters), points.rows);
  const bytes = 4 * (points.rows + sampleSize + 2 * clusters) * (points.columns + 8);
  checkMemory(bytes, 0, 'Use fewer points or dimensions.');
  const pace = createPacer(options);
  let done = 0;
  const control = { threads, pause: () => pace({ phase: 'k-means', done, total: restarts }) };

  using arena = new Arena();
  const sampled = sampleRows(points.rows, sampleSize, new Random(seed));
  const sample = loadPoints(arena, points, sampled);
  let best: KmeansResult | undefined;
  for (let restart = 0; restart < restarts; restart++) {
    done = restart;
    const start = await seedCentres(sample, clusters, new Random(deriveSeed(seed, done)), control);
    const result = await refineCentres(sample, start, control);
    if (!best || result.inertia < best.inertia) best = result;
  }
  let result = best as KmeansResult;
  let centres = moveCentres(result.centres, sample, 1);
  if (sampled) {
    const all = loadPoints(arena, points);
    result = await refineCentres(all, moveCentres(centres, all, -1), control);
    centres = moveCentres(result.centres, all, 1);
  }
  done = restarts;
  await control.pause();
  return { ...result, centres };
}
