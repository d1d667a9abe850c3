import {
  checkInteger,
  checkOptions,
  deriveSeed,
  type Matrix,
  type OptionNames,
  Random,
  RUN_OPTIONS,
  type RunOptions,
} from '@driftgraph/core';
import { Arena, createControl } from '@driftgraph/kernels/internal';
import { type KmeansResult, refineCentres } from './lloyd.ts';
import { assignPoints } from './nearest-centres.ts';
import { loadPoints, moveCentres, samplePoints } from './point-set.ts';
import { seedCentres } from './seeding.ts';

export interface KmeansOptions extends RunOptions {
  clusters: number;
  /** Default 20. */
  restarts?: number;
}

const KMEANS_OPTIONS: OptionNames<KmeansOptions> = {
  ...RUN_OPTIONS,
  clusters: ['k', 'nClusters'],
  restarts: ['nInit'],
};

/** Restarts begin on an eighth of the points, within these bounds. */
const LEAST_SAMPLE = 4096;
const MOST_SAMPLE = 65_536;
const SAMPLE_PER_CLUSTER = 400;
const FINALISTS = 3;

/**
 * k-means with k-means++ seeding: the restart with the least inertia. With many points, restarts
 * first settle on a sample, and only the best go on to all points.
 *
 * @example const { assignments } = await kmeans(points, { clusters: 3 });
 */
export async function kmeans(points: Matrix, options: KmeansOptions): Promise<KmeansResult> {
  checkOptions('kmeans', options, KMEANS_OPTIONS);
  const { seed = 0 } = options;
  const clusters = checkInteger('clusters', options.clusters, 1, points.rows);
  const restarts = checkInteger('restarts', options.restarts ?? 20);
  const control = createControl(options, 'k-means', restarts + FINALISTS);
  using arena = new Arena();
  const all = loadPoints(arena, points);
  const eighth = Math.min(Math.floor(all.rows / 8), MOST_SAMPLE);
  const sampleSize = Math.max(LEAST_SAMPLE, eighth, SAMPLE_PER_CLUSTER * clusters);
  const attempt = async (restart: number, size: number) => {
    using scratch = new Arena();
    const random = new Random(deriveSeed(seed, restart));
    const seen = samplePoints(scratch, all, size, random);
    return await refineCentres(seen, await seedCentres(seen, clusters, random, control), control);
  };
  // The first sees every point, since a sample can miss a tiny, distant cluster.
  let best = await attempt(0, all.rows);
  const keep = async (result: KmeansResult) => {
    if (result.inertia < best.inertia) best = result;
    await control.pause(1);
  };
  const heats: { centres: Matrix; inertia: number }[] = [];
  for (let restart = 1; restart < restarts; restart++) {
    const result = await attempt(restart, sampleSize);
    const { centres } = result;
    if (result.assignments.length === all.rows) await keep(result);
    else {
      heats.push({ centres, inertia: assignPoints(all, centres, control.threads).inertia });
      await control.pause(1);
    }
  }
  for (const { centres } of heats.sort((a, b) => a.inertia - b.inertia).slice(0, FINALISTS)) {
    await keep(await refineCentres(all, centres, control));
  }
  await control.finish();
  return { ...best, centres: moveCentres(best.centres, all, 1) };
}
