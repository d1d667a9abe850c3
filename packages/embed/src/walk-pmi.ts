import type { Matrix } from '@driftgraph/core';
import { ITEMS_PER_SPAN, inSlabs } from '@driftgraph/core/internal';
import { Arena, type Control, defineTask, Job } from '@driftgraph/kernels/internal';
import { multiplyChunk, NODES_PER_CHUNK, rowsOfChunk, type SparseMatrix } from './sparse-matrix.ts';

/** Regions walked to at once. Narrow tables stay in the cache, and take little memory. */
export const BAND = 32;
/** Added inside the logarithm: regions visited far below this share of chance are all just "far". */
const FLOOR = 0.01;

/** Threads cannot pause, so a step is taken in runs of so many spans. */
const SPANS_PER_RUN = 8;

interface Walk {
  readonly transitions: SparseMatrix;
  readonly regions: Int32Array;
  /** What a step into each region counts for: one over its share of degree, over the steps. */
  readonly rewards: Float32Array;
  readonly tables: Float32Array[];
}

/** Horner's rule: with R the rewards, step 0 sets X = R, each next X = R + PX, and the last X = PX. */
const walkStep = defineTask(import.meta.url, 'walkStep', (walk: Walk) => {
  const { transitions, regions, rewards, tables } = walk;
  return (nth, [firstChunk, firstRegion, step, steps]) => {
    const chunk = firstChunk + nth;
    const [first, end] = rowsOfChunk(transitions, chunk);
    const out = tables[step % 2];
    // A walk keeps a constant, so starting from the floor adds it, and avoids slow subnormal numbers.
    if (step === 0) out.fill(FLOOR, first * BAND, end * BAND);
    else multiplyChunk(out, transitions, tables[1 - (step % 2)], BAND, chunk);
    if (step < steps) {
      for (let node = first; node < end; node++) {
        const column = regions[node] - firstRegion;
        if (column >= 0 && column < BAND) out[node * BAND + column] += rewards[regions[node]];
      }
      return;
    }
    for (let i = first * BAND; i < end * BAND; i++) out[i] = Math.log(Math.max(out[i], FLOOR));
  };
});

/**
 * Fills `pmi`, nodes × regions, with the logarithm of how much more time a random walk from the
 * node spends in the region than chance would have it.
 */
export async function fillWalkPmi(
  pmi: Matrix,
  walk: { transitions: SparseMatrix; degrees: Float64Array; regions: Int32Array; steps: number },
  control: Control,
): Promise<void> {
  const { transitions, degrees, regions, steps } = walk;
  const volumes = new Float64Array(pmi.columns);
  for (let node = 0; node < pmi.rows; node++) {
    if (regions[node] >= 0) volumes[regions[node]] += degrees[node];
  }
  const total = volumes.reduce((sum, volume) => sum + volume, 0);
  using arena = new Arena();
  const state = {
    transitions,
    regions: arena.int32(regions),
    rewards: arena.float32(volumes.map((volume) => (volume > 0 ? total / volume / steps : 0))),
    tables: [arena.float32(pmi.rows * BAND), arena.float32(pmi.rows * BAND)],
  };
  const job = arena.adopt(new Job(walkStep(state), control.threads));
  const chunks = Math.ceil(pmi.rows / NODES_PER_CHUNK);
  const chunksPerRun = Math.ceil(
    (chunks * SPANS_PER_RUN * ITEMS_PER_SPAN) / (transitions.weights.length + pmi.rows),
  );
  for (let firstRegion = 0; firstRegion < pmi.columns; firstRegion += BAND) {
    for (let step = 0; step <= steps; step++) {
      for (let first = 0; first < chunks; first += chunksPerRun) {
        job.run(Math.min(chunksPerRun, chunks - first), first, firstRegion, step, steps);
        await control.pause(+(step > 0 && first === 0));
      }
    }
    const band = state.tables[steps % 2];
    const width = Math.min(BAND, pmi.columns - firstRegion);
    await control.perform(
      inSlabs(pmi, ({ rows, columns, data }, first) => {
        for (let row = 0; row < rows; row++) {
          const [from, to] = [(first + row) * BAND, row * columns + firstRegion];
          for (let i = 0; i < width; i++) data[to + i] = band[from + i];
        }
      }),
    );
  }
}
