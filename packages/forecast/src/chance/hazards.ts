import { SCALES } from '../history/forgetting.ts';
import { createCounts, type Tally } from '../history/tally.ts';
import type { Predictor, Triple } from '../predictor.ts';
import type { Lists, Rows, Shape } from '../ranker/lists.ts';
import type { RankerState } from '../ranker/ranker.ts';
import { Scoring } from '../ranker/scoring.ts';
import type { Clock } from './clock.ts';

/**
 * The future is cut into spans that end after 1, 2, 4, … periods. An event's hazard in a span is its
 * chance of coming then, if it has not come before. So its chance can only rise with the time ahead.
 */
export const spanEnd = (span: number): number => (span < 0 ? 0 : 2 ** span);
const spanLength = (span: number) => spanEnd(span) - spanEnd(span - 1);

/** The hazard is a choice between two candidates: that the event comes, and that it does not. */
export const HAZARD_SHAPE: Shape = {
  query: { features: 3 + 3 * 3, tokens: 0 },
  candidate: { features: 1, tokens: 0 },
};
/** A smaller expected count is hardly told from none. */
const PER_EVENT = 1e4;

export interface Hazards {
  readonly ranker: RankerState;
  /** How many spans training saw. The last one's rate holds from there on. */
  readonly spans: number;
}

/** Returns a function that adds the query of one of the triples in one span, with its outcome if known. */
export function describeHazards(
  predictor: Predictor,
  clock: Clock,
  triples: readonly Triple[],
): (lists: Lists, at: number, span: number, comes?: boolean) => void {
  const { history, undirected } = predictor;
  const { tallies, ties, step, nextTime } = history;
  const rate = clock.rateBefore(step);
  const expected = new Float64Array(triples.length);
  using scoring = predictor.scoring('entity');
  predictor.weigh(scoring, triples, nextTime, (at, probability) => {
    expected[at] += rate * probability;
  });
  scoring.finish();
  const [all, counts] = [tallies.all.read(0, step, createCounts()), createCounts()];

  // The ranker has weighed the details. These few say how much of its forecast is a passing burst.
  const describe = (row: Rows, tally: Tally, thing: number) => {
    if (tally.total(thing) === 0) return row.skip(3);
    tally.read(thing, step, counts);
    for (const k of [SCALES - 3, SCALES - 1]) row.magnitude((100 * rate * counts[k]) / all[k]);
    row.recency(16 * (clock.ticks[step - 1] - clock.ticks[tally.last(thing)]));
  };

  return (lists, at, span, comes) => {
    const { subject, relation, object } = triples[at];
    const tie = ties.find(subject, object);
    const row = lists.queries.begin();
    row.magnitude(PER_EVENT * expected[at]);
    row.magnitude(spanEnd(span));
    row.magnitude(PER_EVENT * rate * predictor.activity.of(subject, relation));
    const triple = history.triples.find(tie, relation);
    describe(row, undirected ? tallies.ties : tallies.triples, undirected ? tie : triple);
    describe(row, tallies.ties, tie);
    describe(row, tallies.entities, subject);
    // Events come in bursts, so the odds start from those of one period, however long the span.
    const odds = expected[at] + 1e-12;
    lists.addCandidate(odds / (1 + odds), 1, Number(comes === true)).flag(true);
    lists.addCandidate(1 / (1 + odds), 1, Number(comes === false));
  };
}

/** For each triple, −ln of the chance that it does not happen within `ahead` periods. */
export function cumulativeHazards(
  predictor: Predictor,
  clock: Clock,
  { ranker, spans }: Hazards,
  triples: readonly Triple[],
  ahead: number,
): Float64Array {
  const add = describeHazards(predictor, clock, triples);
  const sums = new Float64Array(triples.length);
  using scoring = new Scoring(HAZARD_SHAPE, ranker);
  for (let span = 0; span < spans && spanEnd(span - 1) < ahead; span++) {
    const end = span === spans - 1 ? ahead : Math.min(ahead, spanEnd(span));
    const share = (end - spanEnd(span - 1)) / spanLength(span);
    for (let at = 0; at < triples.length; at++) {
      add(scoring.lists, at, span);
      scoring.read((scores, row) => {
        sums[at] += share * Math.log1p(Math.exp(scores[row] - scores[row + 1]));
      });
    }
  }
  scoring.finish();
  return sums;
}

export const chanceOf = (cumulativeHazard: number): number => -Math.expm1(-cumulativeHazard);
