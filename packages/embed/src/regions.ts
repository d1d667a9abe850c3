import { type Matrix, normaliseRows, type Random, selectRows } from '@driftgraph/core';
import { Arena, addRows, type Control, multiply } from '@driftgraph/kernels/internal';
import type { StaticGraph } from '@driftgraph/temporal-graph';
import { slabsOf } from './tall-matrix.ts';

const REDRAWING_ROUNDS = 5;
export const NO_REGION = -1;

/** Up to `count` different nodes, drawn in proportion to degree. */
export function drawLandmarks({ degrees }: StaticGraph, count: number, random: Random): number[] {
  const waits = degrees.map((degree) => -Math.log(1 - random.next()) / degree);
  const longest = waits.toSorted()[Math.min(count, waits.length) - 1];
  const landmarks: number[] = [];
  for (let node = 0; node < waits.length && landmarks.length < count; node++) {
    if (degrees[node] > 0 && waits[node] <= longest) landmarks.push(node);
  }
  return landmarks;
}

/** The seeds, then their neighbours, and so on outwards. */
function* ringsAround({ nodeCount, offsets, neighbours }: StaticGraph, seeds: number[]) {
  const seen = new Uint8Array(nodeCount);
  for (const seed of seeds) seen[seed] = 1;
  for (let ring = seeds; ring.length > 0; ) {
    yield ring;
    const next: number[] = [];
    for (const node of ring) {
      for (let entry = offsets[node]; entry < offsets[node + 1]; entry++) {
        if (!seen[neighbours[entry]]) next.push(neighbours[entry]);
        seen[neighbours[entry]] = 1;
      }
    }
    ring = next;
  }
}

/**
 * Grows a region from each landmark, ring by ring: a node joins the region that it is most tied to.
 * Components without a landmark get −1.
 */
export function growRegions(graph: StaticGraph, landmarks: number[], random: Random): Int32Array {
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
  for (const ring of ringsAround(graph, landmarks)) {
    const joined = ring === landmarks ? [...ring.keys()] : ring.map(closestRegion);
    for (const [index, node] of ring.entries()) regions[node] = joined[index];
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
  const slabs = [...slabsOf(sketch)];
  const cosines = arena.float32(slabs[0].rows * count);
  const shape = { inner: width, columns: count, transposeRight: true, threads: control.threads };
  for (let round = 0; round < REDRAWING_ROUNDS; round++) {
    for (const { first, rows, data } of slabs) {
      multiply(cosines, data, centres.data, { ...shape, rows });
      markLargest(regions.subarray(first, first + rows), cosines, count);
      await control.pause();
    }
    centres.data.fill(0);
    addRows(centres.data, regions, sketch.data, null, sketch.rows, width);
    normaliseRows(centres);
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
