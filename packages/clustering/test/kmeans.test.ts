import { kmeans } from '@driftgraph/clustering';
import { createMatrix, Random, rowOf } from '@driftgraph/core';
import fc from 'fast-check';
import { expect, test } from 'vitest';

function blobs(rows, columns, count, spread, offset = 0) {
  const random = new Random(rows);
  const centres = Array.from({ length: count * columns }, () => random.normal());
  const points = createMatrix(rows, columns);
  points.data.forEach((_, i) => {
    points.data[i] = offset + centres[i % centres.length] + spread * random.normal();
  });
  return points;
}

const squaredDistance = (a, b) => a.reduce((sum, value, i) => sum + (value - b[i]) ** 2, 0);
const findsBlobs = (assignments, count) =>
  new Set(assignments).size === count &&
  assignments.every((cluster, point) => cluster === assignments[point % count]);

test('a worked example gives its centres and inertia', async () => {
  const result = await kmeans(createMatrix(5, 1, [0, 2, 10, 11, 15]), { clusters: 2 });
  expect([...result.centres.data].sort((a, b) => a - b)).toEqual([
    expect.closeTo(1),
    expect.closeTo(12),
  ]);
  expect(result.inertia).toBeCloseTo(16, 3);
});

test('every point ends at its nearest centre, and the inertia is their sum', () => {
  const size = (min, max) => fc.integer({ min, max });
  const holds = async (rows, columns, clusters) => {
    const points = blobs(rows, columns, 3, 1);
    const { assignments, centres, inertia } = await kmeans(points, { clusters, restarts: 2 });
    let [own, least] = [0, 0];
    assignments.forEach((cluster, point) => {
      const gaps = Array.from({ length: clusters }, (_, centre) =>
        squaredDistance(rowOf(points, point), rowOf(centres, centre)),
      );
      own += gaps[cluster];
      least += Math.min(...gaps);
    });
    expect(inertia / own).toBeCloseTo(1, 3);
    expect(least / own).toBeCloseTo(1, 3);
  };
  return fc.assert(fc.asyncProperty(size(20, 700), size(1, 19), size(1, 9), holds), {
    seed: 1,
    numRuns: 30,
  });
});

test('blobs far from the origin are still told apart', async () => {
  const { assignments } = await kmeans(blobs(600, 8, 6, 0.05, 10_000), { clusters: 6 });
  expect(findsBlobs(assignments, 6)).toBe(true);
});

test('a set too large for every restart to see whole is still labelled in full', async () => {
  const { assignments } = await kmeans(blobs(40_000, 4, 3, 0.02), { clusters: 3 });
  expect(findsBlobs(assignments, 3)).toBe(true);
});

test('single distant points among many get clusters of their own', async () => {
  const points = blobs(40_000, 2, 1, 0.01);
  for (const outlier of [1, 2, 3]) rowOf(points, outlier).fill(100 * outlier);
  const { assignments } = await kmeans(points, { clusters: 4 });
  expect(new Set(assignments.subarray(0, 4)).size).toBe(4);
});

test('no cluster is empty, even with duplicate points or a cluster for each point', async () => {
  const twoPlaces = blobs(30, 3, 2, 0);
  for (const points of [twoPlaces, blobs(30, 3, 2, 1), createMatrix(30, 3)]) {
    for (const clusters of [5, 30]) {
      const { assignments, centres } = await kmeans(points, { clusters });
      expect(new Set(assignments).size).toBe(clusters);
      expect(centres.data.every(Number.isFinite)).toBe(true);
    }
  }
  expect((await kmeans(twoPlaces, { clusters: 5 })).inertia).toBeCloseTo(0, 3);
});

test('the result is the same bytes with 1, 2 or 3 threads', async () => {
  const points = blobs(7000, 32, 5, 3);
  const results = [];
  for (const threads of [1, 2, 3]) results.push(await kmeans(points, { clusters: 7, threads }));
  expect(results[1]).toEqual(results[0]);
  expect(results[2]).toEqual(results[0]);
});

test('too many clusters, and values that are not finite, are refused', async () => {
  await expect(kmeans(createMatrix(2, 1), { clusters: 3 })).rejects.toThrow(/from 1 to 2, not 3/);
  await expect(kmeans(createMatrix(2, 1, [0, NaN]), { clusters: 1 })).rejects.toThrow(/finite/);
});
