import { createMatrix, type Matrix, rowOf } from '@driftgraph/core';
import type { Batch, Ranking } from '@driftgraph/forecast/internal';

/** How many of the forecaster's likeliest answers DECRL may move. */
const LENGTH = 32;
const LEAST_CHANCE = 1e-12;

/** The forecaster's rankings as a table. */
export interface Shortlists {
  /** Each query's likeliest candidates, and their places in its ranking. */
  readonly candidates: readonly number[][];
  readonly places: readonly number[][];
  /** The log of each one's chance. The last column stands for all other candidates. */
  readonly logits: Matrix;
}

export function tabulate(rankings: readonly Ranking[]): Shortlists {
  const logits = createMatrix(rankings.length, LENGTH + 1);
  logits.data.fill(Math.log(LEAST_CHANCE));
  const places = rankings.map(({ probabilities }, row) => {
    const best = [...probabilities.keys()]
      .sort((a, b) => probabilities[b] - probabilities[a])
      .slice(0, LENGTH);
    const rest = best.reduce((left, place) => left - probabilities[place], 1);
    rowOf(logits, row).set(best.map((place) => Math.log(probabilities[place] + LEAST_CHANCE)));
    rowOf(logits, row)[LENGTH] = Math.log(Math.max(rest, 1e-6));
    return best;
  });
  const candidates = places.map((best, row) =>
    best.map((place) => rankings[row].candidates[place]),
  );
  return { candidates, places, logits };
}

/** A ranking with new `chances` for the columns of its shortlist. */
export function corrected(
  ranking: Ranking,
  shortlists: Shortlists,
  row: number,
  chances: Float32Array,
): Ranking {
  const scale = chances[LENGTH] / Math.exp(rowOf(shortlists.logits, row)[LENGTH]);
  const probabilities = ranking.probabilities.map((probability) => scale * probability);
  shortlists.places[row].forEach((place, column) => {
    probabilities[place] = chances[column];
  });
  return { ...ranking, probabilities };
}

/** The column of each of a batch's answers. */
export function answerColumns({ rows, answers }: Batch, { candidates }: Shortlists): Int32Array {
  return answers.map((answer, at) => {
    const column = candidates[rows[at]].indexOf(answer);
    return column < 0 ? LENGTH : column;
  });
}

/** The filtered reciprocal rank of each of a batch's answers, or 0 for one that is not shortlisted. */
export function reciprocalRanks(batch: Batch, shortlists: Shortlists, scores: Matrix): number[] {
  const columns = answerColumns(batch, shortlists);
  const cells = new Set(columns.map((column, at) => batch.rows[at] * scores.columns + column));
  return Array.from(columns, (column, at) => {
    const first = batch.rows[at] * scores.columns;
    let rank = 1;
    for (let cell = first; cell < first + LENGTH; cell++) {
      if (scores.data[cell] >= scores.data[first + column] && !cells.has(cell)) rank++;
    }
    return column === LENGTH ? 0 : 1 / rank;
  });
}
