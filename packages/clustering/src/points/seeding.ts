import { type Matrix, type Random, selectRows } from '@driftgraph/core';
import { Arena, type Control, defineTask, dotRows, Job } from '@driftgraph/kernels/internal';
import { chunksOf, POINTS_PER_CHUNK, type PointSet } from './point-set.ts';

/** Candidates for each centre. The dot-product kernel does four at the price of one. */
const TRIALS = 4;

interface Trials {
  readonly points: Matrix;
  readonly squares: Float32Array;
  readonly candidates: Int32Array;
  /** For each point and candidate, the squared distance to the nearest centre if it is added. */
  readonly gaps: Float32Array;
  /** For each chunk and candidate, the sum of those. */
  readonly totals: Float32Array;
  readonly dots: Float32Array;
}

const tryCandidates = defineTask(import.meta.url, 'tryCandidates', (state: Trials, thread) => {
  const { points, squares, candidates, gaps, totals } = state;
  const { data, rows, columns } = points;
  const dots = state.dots.subarray(thread * POINTS_PER_CHUNK * TRIALS);
  return (chunk, values) => {
    const lastWinner = values[0] | 0;
    const first = chunk * POINTS_PER_CHUNK;
    const count = Math.min(POINTS_PER_CHUNK, rows - first);
    dotRows(dots, data.subarray(first * columns), null, count, data, candidates, TRIALS, columns);
    totals.fill(0, chunk * TRIALS, (chunk + 1) * TRIALS);
    for (let i = 0, point = first; i < count; i++, point++) {
      const before = gaps[point * TRIALS + lastWinner];
      for (let trial = 0; trial < TRIALS; trial++) {
        const gap = squares[point] + squares[candidates[trial]] - 2 * dots[i * TRIALS + trial];
        const least = gap > before ? before : Math.max(gap, 0);
        gaps[point * TRIALS + trial] = least;
        totals[chunk * TRIALS + trial] += least;
      }
    }
  };
});

/** Draws an entry from `first` to `end` − 1 of one trial's column, in proportion to its value. */
function draw(values: Float32Array, trial: number, first: number, end: number, uniform: number) {
  let left = uniform * columnSum(values, trial, first, end);
  for (let entry = first; entry < end; entry++) {
    left -= values[entry * TRIALS + trial];
    if (left < 0) return entry;
  }
  return end - 1;
}

function columnSum(values: Float32Array, trial: number, first: number, end: number): number {
  let sum = 0;
  for (let entry = first; entry < end; entry++) sum += values[entry * TRIALS + trial];
  return sum;
}

/** Greedy k-means++: each centre is the best of a few points drawn by squared distance. */
export async function seedCentres(
  points: PointSet,
  clusters: number,
  random: Random,
  { threads, pause }: Control,
): Promise<Matrix> {
  const { rows, columns, data, squares } = points;
  const chunks = chunksOf(points);
  using arena = new Arena();
  const candidates = arena.int32(TRIALS).fill(random.below(rows));
  const gaps = arena.float32(rows * TRIALS).fill(Infinity);
  const totals = arena.float32(chunks * TRIALS);
  const dots = arena.float32(threads * POINTS_PER_CHUNK * TRIALS);
  const state = { points: { rows, columns, data }, squares, candidates, gaps, totals, dots };
  const job = arena.adopt(new Job(tryCandidates(state), threads));
  const chosen: number[] = [];
  let winner = 0;
  while (chosen.length < clusters) {
    job.run(chunks, winner);
    const sums = Array.from(candidates, (_, trial) => columnSum(totals, trial, 0, chunks));
    winner = sums.indexOf(Math.min(...sums));
    chosen.push(candidates[winner]);
    for (let trial = 0; trial < TRIALS; trial++) {
      const first = draw(totals, winner, 0, chunks, random.next()) * POINTS_PER_CHUNK;
      const end = Math.min(first + POINTS_PER_CHUNK, rows);
      candidates[trial] = draw(gaps, winner, first, end, random.next());
    }
    await pause();
  }
  return selectRows(points, chosen);
}
