import { type Matrix, normaliseRows, type Random, selectRows } from '@driftgraph/core';
import { inSpans, type Work } from '@driftgraph/core/internal';
import { Arena, addRows, type Control, multiply } from '@driftgraph/kernels/internal';
import type { StaticGraph } from '@driftgraph/temporal-graph';
import { costOfRow } from '@driftgraph/temporal-graph/internal';
import { ROWS_PER_SLAB, slabsOf } from './tall-matrix.ts';

const REDRAWING_ROUNDS = 5;
export const NO_REGION = -1;

/** Up to `count` different nodes, drawn in proportion to degree. */
export function* drawLandmarks(
  { degrees }: StaticGraph,
  count: number,
  random: Random,
): Work<number[]> {
  let soonest: { node: number; wait: number }[] = [];
  yield* inSpans(
    degrees.length,
    (first, end) => {
      const longest = soonest[count - 1]?.wait ?? Infinity;
      for (let node = first; node < end; node++) {
        const wait = -Math.log(1 - random.next()) / degrees[node];
        if (wait < longest) soonest.push({ node, wait });
      }
      soonest = soonest.sort((a, b) => a.wait - b.wait).slice(0, count);
    },
    count,
  );
  return soonest.map(({ node }) => node).sort((a, b) => a - b);
}

/**
 * Grows a region from each landmark, ring by ring: a node joins the region that it is most tied to.
 * Components without a landmark get −1.
 */
export function* growRegions(
  graph: StaticGraph,
  landmarks: number[],
  random: Random,
): Work<Int32Array> {
  const { nodeCount, offsets, neighbours, weights } = graph;
  const regions = new Int32Array(nodeCount).fill(NO_REGION);
  const ties = new Float64Array(landmarks.length);
  const closestRegion = (node: number) => {
    let [best, strongest] = [NO_REGION, 0];
    for (let entry = offsets[node]; entry < offsets[node + 1]; entry++) {
      const region = regions[neighbours[entry]];
      if (region === NO_REGION) continue;
      // The jitter breaks ties evenly.
      ties[region] += weights[entry] * (1 + random.next() / 100);
      if (ties[region] > strongest) [best, strongest] = [region, ties[region]];
    }
    ties.fill(0);
    return best;
  };
  const isSeen = new Uint8Array(nodeCount);
  for (const landmark of landmarks) isSeen[landmark] = 1;
  for (let ring = landmarks; ring.length > 0; ) {
    const joined = new Int32Array(ring.length);
    const next: number[] = [];
    const visit = (first: number, end: number) => {
      for (let i = first; i < end; i++) {
        joined[i] = ring === landmarks ? i : closestRegion(ring[i]);
        for (let entry = offsets[ring[i]]; entry < offsets[ring[i] + 1]; entry++) {
          if (!isSeen[neighbours[entry]]) next.push(neighbours[entry]);
          isSeen[neighbours[entry]] = 1;
        }
      }
    };
    yield* inSpans(ring.length, visit, costOfRow(graph));
    for (let i = 0; i < ring.length; i++) regions[ring[i]] = joined[i];
    ring = next;
  }
  return regions;
}

/** Regions that are compact in a sketch with unit rows: a few rounds of spherical k-means. */
export async function redrawRegions(
  sketch: Matrix,
  landmarks: number[],
  before: Int32Array,
  control: Control,
): Promise<Int32Array> {
  const [width, count] = [sketch.columns, landmarks.length];
  using arena = new Arena();
  const centres = arena.copyMatrix(selectRows(sketch, landmarks));
  const regions = arena.int32(sketch.rows);
  const sums = arena.matrix(count, width);
  const cosines = arena.float32(Math.min(sketch.rows, ROWS_PER_SLAB) * count);
  const shape = { inner: width, columns: count, transposeRight: true, threads: control.threads };
  for (let round = 0; round < REDRAWING_ROUNDS; round++) {
    for (const { first, rows, data } of slabsOf(arena, sketch)) {
      const nearest = regions.subarray(first, first + rows);
      multiply(cosines, data, centres.data, { ...shape, rows });
      markLargest(nearest, cosines, count);
      addRows(sums.data, nearest, data, null, rows, width);
      await control.pause();
    }
    centres.data.set(normaliseRows(sums).data);
    sums.data.fill(0);
  }
  return before.map((region, node) => (region === NO_REGION ? region : regions[node]));
}

function markLargest(positions: Int32Array, table: Float32Array, width: number): void {
  for (let row = 0, start = 0; row < positions.length; row++, start += width) {
    let best = start;
    let largest = table[start];
    for (let i = start + 1; i < start + width; i++) {
      if (table[i] <= largest) continue;
      best = i;
      largest = table[i];
    }
    positions[row] = best - start;
  }
}
