import { type RankingScores, rankAnswer, scoreRanks } from '@driftgraph/eval';
import type { Scorer } from './head.ts';
import { batchesAt, type Queries } from './queries.ts';
import type { Task } from './settings.ts';
import type { Timeline } from './timeline.ts';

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

export interface Ranker {
  readonly timeline: Timeline;
  readonly task: Task;
  readonly batchSize: number;
  score(queries: Queries): Scorer;
  /** Awaited after each batch, with numbers of events. */
  pause(done: number, total: number): Promise<void>;
}

const byFilter = <T>(make: (filter: 'raw' | 'filtered') => T): ByFilter<T> => ({
  raw: make('raw'),
  filtered: make('filtered'),
});

/** Ranks every fact of the snapshots `from` to `to` − 1, each snapshot from the true ones before it. */
export async function rankFacts(ranker: Ranker, from: number, to: number): Promise<Ranks> {
  const { timeline, task, batchSize } = ranker;
  const [first, end] = [timeline.offsets[from], timeline.offsets[to]];
  const [forward, bothWay] = [0, 1].map(() => byFilter(() => new Float64Array(end - first)));
  let done = 0;
  for (let snapshot = from; snapshot < to; snapshot++) {
    for (const batch of batchesAt(timeline, snapshot, task, batchSize)) {
      const { events, rows, answers } = batch;
      const scorer = ranker.score(batch);
      for (let start = 0, stop = 0; start < events.length; start = stop) {
        while (rows[stop] === rows[start]) stop++;
        const [scores, truths] = [scorer(rows[start]), answers.subarray(start, stop)];
        events.subarray(start, stop).forEach((event, at) => {
          const rank = rankAnswer(scores, truths[at], truths);
          const ahead =
            task === 'relation' && event % 2 === 0
              ? rankAnswer(scores.subarray(0, timeline.relationCount), truths[at], truths)
              : rank;
          for (const filter of ['raw', 'filtered'] as const) {
            bothWay[filter][event - first] = rank[filter];
            forward[filter][event - first] = ahead[filter];
          }
        });
      }
      done += events.length;
      await ranker.pause(done, end - first);
    }
  }
  // A repeated fact is one event, but counts each time.
  const inRange = (event: number) => event >= first && event < end;
  const places = timeline.eventOf.filter(inRange).map((event) => event - first);
  return {
    firstFact: timeline.eventOf.findIndex(inRange),
    forward: byFilter((filter) => Float64Array.from(places, (place) => forward[filter][place])),
    bothWay: byFilter((filter) =>
      new Float64Array(2 * places.length).map(
        (_, at) => bothWay[filter][places[at >> 1] + (at & 1)],
      ),
    ),
  };
}

export function scoresOf({ forward, bothWay }: Ranks): Scores {
  return {
    forward: byFilter((filter) => scoreRanks(forward[filter])),
    bothWay: byFilter((filter) => scoreRanks(bothWay[filter])),
  };
}
