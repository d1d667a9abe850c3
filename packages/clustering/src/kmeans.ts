import { checkInteger, deriveSeed, type Matrix, Random, type RunOptions } from '@driftgraph/core';
import { Arena, createControl } from '@driftgraph/kernels';
import { type KmeansResult, refineCentres } from './lloyd.ts';
import { loadPoints, moveCentres, samplePoints } from './point-set.ts';
import { seedCentres } from './seeding.ts';

export interface KmeansOptions extends RunOptions {
  clusters: number;
  /** Default 20. */
  restarts?: number;
}

/** Past this many points, and this many for each cluster, restarts compete on a sample. */
const SAMPLE = 100_000;
const SAMPLE_PER_CLUSTER = 500;

/**
 * k-means with k-means++ seeding: the restart with the least inertia.
 *
 * @example const { assignments } = await kmeans(points, { clusters: 3 });
 */
export async function kmeans(points: Matrix, options: KmeansOptions): Promise<KmeansResult> {
  const { seed = 0 } = options;
  const clusters = checkInteger('clusters', options.clusters, 1, points.rows);
  const restarts = checkInteger('restarts', options.restarts ?? 20);
  const control = createControl(options, 'k-means', restarts);
  using arena = new Arena();
  const all = loadPoints(arena, points);
  const sampleSize = Math.max(SAMPLE, SAMPLE_PER_CLUSTER * clusters);
  const sample = samplePoints(arena, all, sampleSize, new Random(seed));
  const attempt = async (restart: number) => {
    const random = new Random(deriveSeed(seed, restart));
    return refineCentres(sample, await seedCentres(sample, clusters, random, control), control);
  };
  let best = await attempt(0);
  for (let restart = 1; restart < restarts; restart++) {
    await control.pause(1);
    const result = await attempt(restart);
    if (result.inertia < best.inertia) best = result;
  }
  if (sample !== all) best = await refineCentres(all, best.centres, control);
  await control.finish();
  return { ...best, centres: moveCentres(best.centres, all, 1) };
}
