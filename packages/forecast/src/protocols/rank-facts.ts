import { type RankingScores, rankAnswer, scoreRanks } from '@driftgraph/eval';
import type { Predictor, Ranking } from '../predictor.ts';
import { batchesAt, type Queries, type Task } from '../queries.ts';
import type { Timeline } from '../timeline.ts';

interface ByFilter<T> {
  readonly raw: T;
  /** Without the query's other right answers at the same time. */
  readonly filtered: T;
}

interface ByProtocol<T> {
  /** One query for each fact, as it was given. Inverse relations are no candidates. */
  readonly forward: ByFilter<T>;
  /** Each fact's query and then its inverse's. */
  readonly bothWay: ByFilter<T>;
}

export type Scores = ByProtocol<RankingScores>;

export interface Ranks extends ByProtocol<Float64Array> {
  /** The ranks are those of consecutive facts, from this one on. */
  readonly firstFact: number;
}

/** Gives a query's weights, in proportion to each candidate's chance. They last until the next call. */
export type Scorer = (row: number) => Float32Array;

export interface Contest {
  readonly timeline: Timeline;
  readonly task: Task;
  readonly batchSize: number;
  /** A scorer for each model. For each query they are called in their order. */
  score(queries: Queries): Scorer[];
  /** Awaited after each batch, with numbers of events. */
  pause(done: number, total: number): Promise<void>;
}

const byFilter = <T>(make: (filter: 'raw' | 'filtered') => T): ByFilter<T> => ({
  raw: make('raw'),
  filtered: make('filtered'),
});

/** From the ranks of the events from `first` on to those of their facts. A repeated fact counts each time. */
function ranksOfFacts(
  { eventOf }: Timeline,
  first: number,
  { forward, bothWay }: ByProtocol<Float64Array>,
): Ranks {
  const inRange = (event: number) => event >= first && event < first + forward.raw.length;
  const places = eventOf.filter(inRange).map((event) => event - first);
  return {
    firstFact: eventOf.findIndex(inRange),
    forward: byFilter((filter) => Float64Array.from(places, (place) => forward[filter][place])),
    bothWay: byFilter((filter) =>
      new Float64Array(2 * places.length).map(
        (_, at) => bothWay[filter][places[at >> 1] + (at & 1)],
      ),
    ),
  };
}

/** Each model's ranks for every fact of the snapshots `from` to `to` − 1, from the true ones before. */
export async function rankFacts(contest: Contest, from: number, to: number): Promise<Ranks[]> {
  const { timeline, task, batchSize } = contest;
  const [first, end] = [timeline.offsets[from], timeline.offsets[to]];
  const blank = () => byFilter(() => new Float64Array(end - first));
  const models: ByProtocol<Float64Array>[] = [];
  let done = 0;
  for (let snapshot = from; snapshot < to; snapshot++) {
    for (const batch of batchesAt(timeline, snapshot, task, batchSize)) {
      const { events, rows, answers } = batch;
      const scorers = contest.score(batch);
      for (let start = 0, stop = 0; start < events.length; start = stop) {
        while (rows[stop] === rows[start]) stop++;
        const truths = answers.subarray(start, stop);
        scorers.forEach((scorer, model) => {
          const scores = scorer(rows[start]);
          models[model] ??= { forward: blank(), bothWay: blank() };
          events.subarray(start, stop).forEach((event, at) => {
            const rank = rankAnswer(scores, truths[at], truths);
            const ahead =
              task === 'relation' && event % 2 === 0
                ? rankAnswer(scores.subarray(0, timeline.relationCount), truths[at], truths)
                : rank;
            for (const filter of ['raw', 'filtered'] as const) {
              models[model].bothWay[filter][event - first] = rank[filter];
              models[model].forward[filter][event - first] = ahead[filter];
            }
          });
        });
      }
      done += events.length;
      await contest.pause(done, end - first);
    }
  }
  return models.map((ranks) => ranksOfFacts(timeline, first, ranks));
}

/** A listed candidate's probability is scaled by this, to stand above every count. */
const LISTED = 1e30;

/** Scorers of a predictor's counting baseline and, given rankings, of those followed by the baseline's order. */
export function scorersOf(
  predictor: Predictor,
  task: Task,
  queries: Queries,
  rankings?: readonly Ranking[],
): Scorer[] {
  const describer = predictor.moveTo(queries.snapshot).describer(task);
  let scores: Float32Array;
  const byCounts: Scorer = (row) => {
    describer.open(queries.subjects[row], queries.givens[row], predictor.history.nextTime);
    scores = describer.chanceOfAll();
    return scores;
  };
  if (!rankings) return [byCounts];
  const byRanking: Scorer = (row) => {
    const { candidates, probabilities } = rankings[row];
    for (let at = 0; at < candidates.length; at++)
      scores[candidates[at]] += LISTED * probabilities[at];
    return scores;
  };
  return [byCounts, byRanking];
}

export function scoresOf({ forward, bothWay }: Ranks): Scores {
  return {
    forward: byFilter((filter) => scoreRanks(forward[filter])),
    bothWay: byFilter((filter) => scoreRanks(bothWay[filter])),
  };
}
