import { Random } from '@driftgraph/core';
import { group, sum } from 'd3-array';
import type { Describer } from './features/describer.ts';
import { Activity } from './history/activity.ts';
import { History, type Survey } from './history/history.ts';
import type { Queries, Task } from './queries.ts';
import { createDescriber } from './ranker/examples.ts';
import type { Lists } from './ranker/lists.ts';
import type { RankerState } from './ranker/ranker.ts';
import { sampleList } from './ranker/sample-list.ts';
import { Scoring } from './ranker/scoring.ts';
import { logTotal } from './ranker/train-ranker.ts';
import { FULL_LIST } from './recipes.ts';
import type { Timeline } from './timeline.ts';

/** What is learnt about the next event. A log of events has no relation ranker. */
export interface Learnt {
  readonly survey: Survey;
  readonly activity: Float32Array;
  readonly rankers: Partial<Record<Task, RankerState>>;
}

/** A query's shortlist, in the order of the counts, and each one's share of all known candidates' chance. */
export interface Ranking {
  readonly candidates: readonly number[];
  readonly probabilities: Float32Array;
}

/** Another model's say on the rankings of some queries. */
export type Refine = (queries: Queries, rankings: Ranking[]) => Ranking[];

/** With a forward relation. */
export interface Triple {
  readonly subject: number;
  readonly relation: number;
  readonly object: number;
}

/** A ranker that learnt from this many queries is trusted as much as the counts, which hedge it. */
const EVEN_TRUST = 200;

/** Forecasts the next step of a timeline, from a history that moves forward through it. */
export class Predictor {
  readonly timeline: Timeline;
  readonly history: History;
  readonly activity: Activity;
  /** An event from u to v is also one from v to u. */
  readonly undirected: boolean;
  readonly #rankers: Learnt['rankers'];
  readonly #describers: Partial<Record<Task, Describer>> = {};

  constructor(timeline: Timeline, { survey, activity, rankers }: Learnt, undirected = false) {
    this.timeline = timeline;
    this.history = new History(timeline.graph.ids, timeline.relationCount, survey);
    this.activity = new Activity(this.history, activity);
    this.undirected = undirected;
    this.#rankers = rankers;
  }

  /** Makes `step` the next one. */
  moveTo(step: number): this {
    this.history.advance(this.timeline, step);
    return this;
  }

  describer(task: Task): Describer {
    this.#describers[task] ??= createDescriber(task, this.history);
    return this.#describers[task];
  }

  scoring(task: Task): Scoring {
    return new Scoring(this.describer(task).shape, this.#rankers[task] as RankerState);
  }

  /** Ranks at least `length` candidates for each query, as of `time`. */
  rank(
    task: Task,
    { subjects, givens }: Omit<Queries, 'snapshot'>,
    { length = 0, time = this.history.nextTime }: { length?: number; time?: number } = {},
  ): Ranking[] {
    const describer = this.describer(task);
    const sampling = { ...FULL_LIST, shortlist: Math.max(FULL_LIST.shortlist, length) };
    const rankings: Ranking[] = [];
    using scoring = this.scoring(task);
    subjects.forEach((subject, row) => {
      describer.open(subject, givens[row], time);
      const candidates = sampleList(describer, scoring.lists, sampling, new Random(0));
      const hasUnseen = describer.unseen > 0;
      scoring.read((scores, from, to, lists) => {
        if (hasUnseen) lists.weights[from + candidates.length] = 0;
        const probabilities = this.#probabilitiesOf(task, lists, scores, from, to);
        rankings[row] = { candidates, probabilities: probabilities.subarray(0, candidates.length) };
      });
      if (task !== 'relation') return;
      // The same question from the object's end is a second opinion.
      describer.open(givens[row], subject, time);
      describer.addQuery(scoring.lists);
      for (const relation of candidates)
        describer.addCandidate(scoring.lists, this.history.inverseOf(relation));
      scoring.read((scores, from, to, lists) => {
        const { probabilities } = rankings[row];
        const scale = sum(probabilities);
        this.#probabilitiesOf(task, lists, scores, from, to).forEach((second, at) => {
          probabilities[at] = (probabilities[at] + scale * second) / 2;
        });
      });
    });
    scoring.finish();
    return rankings;
  }

  /**
   * Gives `use` the chance that the next event is triple `at`, P(s, r) P(o | s, r), once for each way
   * in which it can be written. `scoring` is the entity task's. The ranker's chances sum to about 1
   * by themselves, and `exactly` ranks a shortlist too, to make them do so.
   */
  weigh(
    scoring: Scoring,
    triples: readonly Triple[],
    time: number,
    use: (at: number, probability: number) => void,
    exactly = false,
  ): void {
    const describer = this.describer('entity');
    const turns = this.undirected && !this.history.survey.twoSided;
    const ways = triples.flatMap(({ subject, relation, object }, at) => [
      { at, subject, relation, object },
      ...(turns && subject !== object ? [{ at, subject: object, relation, object: subject }] : []),
    ]);
    for (const ofRole of group(
      ways,
      (way) => way.subject * this.history.relationCount + way.relation,
    ).values()) {
      const [{ subject, relation }] = ofRole;
      const acts = this.activity.of(subject, relation);
      describer.open(subject, relation, time);
      if (exactly) sampleList(describer, scoring.lists, FULL_LIST, new Random(0));
      else describer.addQuery(scoring.lists);
      for (const { object } of ofRole)
        describer.addCandidate(scoring.lists, describer.recognise(object), 0);
      scoring.read((scores, from, to, lists) => {
        const total = exactly ? logTotal(lists, scores, from, to) : 0;
        ofRole.forEach(({ at }, place) => {
          const row = to - ofRole.length + place;
          const learnt = Math.min(Math.exp(scores[row] - total), 1);
          use(at, acts * this.#hedge('entity', learnt, Math.exp(lists.priors[row])));
        });
      });
    }
  }

  #probabilitiesOf(
    task: Task,
    lists: Lists,
    scores: Float32Array,
    from: number,
    to: number,
  ): Float32Array {
    const [total, ofCounts] = [scores, lists.priors].map((logs) => logTotal(lists, logs, from, to));
    const probabilities = new Float32Array(to - from);
    for (let row = from; row < to; row++) {
      probabilities[row - from] = this.#hedge(
        task,
        Math.exp(scores[row] - total),
        Math.exp(lists.priors[row] - ofCounts),
      );
    }
    return probabilities;
  }

  #hedge(task: Task, learnt: number, counted: number): number {
    const queries = (this.#rankers[task] as RankerState).queries[0];
    return (queries * learnt + EVEN_TRUST * counted) / (queries + EVEN_TRUST);
  }
}
