import type { Matrix } from '@driftgraph/core';
import {
  Arena,
  defineTask,
  dotRows,
  Job,
  pairedDots,
  readAhead,
} from '@driftgraph/kernels/internal';
import { chunksOf, POINTS_PER_CHUNK, type PointSet } from './point-set.ts';

/** Points measured at once: few enough to stay in the first-level cache. */
const BLOCK = 32;

interface Search {
  readonly points: Matrix;
  readonly squares: Float32Array;
  readonly centres: Matrix;
  readonly centreSquares: Float32Array;
  /** For each centre, the most that its points' margins can have shrunk since the last search. */
  readonly losses: Float32Array;
  readonly nearest: Int32Array;
  /** At most the distance to the second centre less that to the nearest. */
  readonly margins: Float32Array;
  /** The squared distance to the nearest centre, when last measured. */
  readonly gaps: Float32Array;
  readonly doubtful: Int32Array;
  readonly dots: Float32Array;
}

const searchChunk = defineTask(import.meta.url, 'nearestCentres', (state: Search, thread) => {
  const { points, squares, centres, centreSquares, losses, nearest, margins, gaps } = state;
  const { data, rows, columns } = points;
  const clusters = centres.rows;
  const doubtful = state.doubtful.subarray(thread * BLOCK);
  const dots = state.dots.subarray(thread * BLOCK * clusters);
  const measure = (count: number) => {
    readAhead(data, doubtful, count, columns);
    dotRows(dots, data, doubtful, count, centres.data, null, clusters, columns);
    for (let i = 0; i < count; i++) {
      const point = doubtful[i];
      // Ties keep a point where it is, so that duplicates settle.
      let best = nearest[point];
      let least = centreSquares[best] - 2 * dots[i * clusters + best];
      let second = Infinity;
      for (let centre = 0; centre < clusters; centre++) {
        const gap = centreSquares[centre] - 2 * dots[i * clusters + centre];
        if (gap < least) {
          second = least;
          least = gap;
          best = centre;
        } else if (gap < second && centre !== best) second = gap;
      }
      nearest[point] = best;
      gaps[point] = Math.max(least + squares[point], 0);
      margins[point] = Math.sqrt(Math.max(second + squares[point], 0)) - Math.sqrt(gaps[point]);
    }
  };
  return (chunk) => {
    const end = Math.min((chunk + 1) * POINTS_PER_CHUNK, rows);
    let count = 0;
    for (let point = chunk * POINTS_PER_CHUNK; point < end; point++) {
      const margin = margins[point] - losses[nearest[point]];
      margins[point] = margin;
      doubtful[count] = point;
      count += +(margin <= 0);
      if (count < BLOCK) continue;
      measure(count);
      count = 0;
    }
    measure(count);
  };
});

/** Follows each point's nearest centre as centres move, skipping those that cannot have changed (Hamerly, 2010). */
export class NearestCentres {
  readonly centres: Matrix;
  readonly nearest: Int32Array;
  /** Each point's squared distance to its nearest centre: exact only after `measureAll`. */
  readonly gaps: Float32Array;
  readonly #state: Search;
  readonly #job: Job;

  constructor(arena: Arena, points: PointSet, centres: Matrix, threads: number) {
    const { rows, columns, data, squares } = points;
    this.centres = arena.copyMatrix(centres);
    this.nearest = arena.int32(rows);
    this.gaps = arena.float32(rows);
    this.#state = {
      points: { rows, columns, data },
      squares,
      centres: this.centres,
      centreSquares: arena.float32(centres.rows),
      losses: arena.float32(centres.rows),
      nearest: this.nearest,
      margins: arena.float32(rows),
      gaps: this.gaps,
      doubtful: arena.int32(threads * BLOCK),
      dots: arena.float32(threads * BLOCK * centres.rows),
    };
    this.#job = arena.adopt(new Job(searchChunk(this.#state), threads));
  }

  measureAll(): void {
    this.#state.margins.fill(0);
    this.follow(new Float64Array(this.centres.rows));
  }

  /** Catches up after each centre has moved by its entry of `shifts`. */
  follow(shifts: Float64Array): void {
    const { points, centreSquares, losses } = this.#state;
    const { data, rows, columns } = this.centres;
    const [largest, second = 0] = shifts.toSorted().reverse();
    losses.set(shifts.map((shift) => shift + (shift === largest ? second : largest)));
    pairedDots(centreSquares, data, null, data, null, rows, columns);
    this.#job.run(chunksOf(points));
  }
}

/** Each point's nearest centre, and the sum of the squared distances to them. */
export function assignPoints(
  points: PointSet,
  centres: Matrix,
  threads: number,
): { assignments: Int32Array; inertia: number } {
  using arena = new Arena();
  const search = new NearestCentres(arena, points, centres, threads);
  search.measureAll();
  let inertia = 0;
  for (let point = 0; point < points.rows; point++) inertia += search.gaps[point];
  return { assignments: search.nearest.slice(), inertia };
}
