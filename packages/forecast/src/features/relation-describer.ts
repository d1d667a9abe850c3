import { SCALES } from '../history/forgetting.ts';
import type { History } from '../history/history.ts';
import { createCounts, type Tally } from '../history/tally.ts';
import type { Lists, Rows, Shape } from '../ranker/lists.ts';
import {
  AGE_BANDS,
  ageBand,
  type Describer,
  describeName,
  describeShare,
  describeTally,
  TALLY_FEATURES,
} from './describer.ts';
import { SparseVector } from './sparse-vector.ts';

/** The baseline's parts: the pair's counts, its reverse's, and P(r | s) beside P(r | o) and P(r). */
const OF_PAIR = 8;
const OF_REVERSE = 0.5;
const OF_SUBJECT = 1.5;
/** Keeps a relation possible before its first event. */
const FLOOR = 1e-5;
/** A relation with a smaller share of a profile gets no token. */
const LEAST_SHARE = 0.01;
const LATEST_RELATIONS = 8;
/** The pair's profile and its latest relations by age, then each end's profile. */
const CHANNELS = 1 + AGE_BANDS + 2;

/** Describes the directed relations of (s, ?, o). */
export class RelationDescriber implements Describer {
  readonly shape: Shape;
  readonly seen: readonly number[];
  readonly unseen = 0;
  readonly #history: History;
  readonly #query = { subject: 0, object: 0, tie: -1, time: 0 };
  /** The weights of the pair's relations, and the shares of each end's, all from s towards o. */
  readonly #profiles: SparseVector[];
  readonly #baseline: SparseVector;
  readonly #overall = { step: -1, shares: [] as number[] };
  readonly #counts = {
    tie: createCounts(),
    subject: createCounts(),
    object: createCounts(),
    all: createCounts(),
    part: createCounts(),
  };

  constructor(history: History) {
    const directed = 2 * history.relationCount;
    this.#history = history;
    this.seen = [...Array(directed).keys()];
    this.#profiles = [0, 1, 2].map(() => new SparseVector(directed));
    this.#baseline = new SparseVector(directed);
    this.shape = {
      query: {
        features: 3 * TALLY_FEATURES + 4,
        tokens: CHANNELS * directed + 2 * history.survey.words.length,
      },
      candidate: { features: 2 * TALLY_FEATURES + 4 * SCALES + 13, tokens: directed },
    };
  }

  open(subject: number, object: number, time: number): void {
    const history = this.#history;
    const { ties, triples, triplesOfTie, tallies, step } = history;
    const tie = ties.find(subject, object);
    Object.assign(this.#query, { subject, object, tie, time });
    const [ofPair, ofSubject, ofObject] = this.#profiles.map((profile) => profile.clear());
    for (let triple = triplesOfTie.first(tie); triple >= 0; triple = triplesOfTie.next(triple)) {
      ofPair.add(triples.right(triple), tallies.triples.weight(triple, step));
    }
    this.#readProfile(subject, false, ofSubject);
    this.#readProfile(object, true, ofObject);

    if (this.#overall.step !== step) {
      const total = 2 * tallies.all.weight(0, step) || 1;
      const shares = this.seen.map((r) => tallies.relations.weight(r, step) / total + FLOOR);
      Object.assign(this.#overall, { step, shares });
    }
    const { shares } = this.#overall;
    const baseline = this.#baseline.clear();
    let total = 0;
    for (let relation = 0; relation < shares.length; relation++) {
      const weight =
        OF_PAIR * ofPair.values[relation] +
        OF_REVERSE * ofPair.values[history.inverseOf(relation)] +
        OF_SUBJECT * ofSubject.values[relation] +
        ofObject.values[relation] +
        shares[relation];
      baseline.add(relation, weight);
      total += weight;
    }
    for (let relation = 0; relation < shares.length; relation++) baseline.values[relation] /= total;
  }

  recognise(relation: number): number {
    return relation;
  }

  shortlist(count: number): number[] {
    return this.#baseline.top(count);
  }

  chanceOfAll(): Float32Array {
    return this.#baseline.values;
  }

  addQuery({ queries }: Lists): void {
    const history = this.#history;
    const { tallies, triples, triplesOfTie, words, degrees, step } = history;
    const { subject, object, tie, time } = this.#query;
    const counts = this.#counts;
    const row = queries.begin();
    describeTally(row, history, time, tallies.ties, tie, counts.tie);
    describeTally(row, history, time, tallies.entities, subject, counts.subject);
    describeTally(row, history, time, tallies.entities, object, counts.object);

    tallies.all.read(0, step, counts.all);
    row.magnitude(degrees[subject]);
    row.magnitude(degrees[object]);
    row.magnitude(words.overlap(subject, object) ** 2);
    row.flag(subject === object);

    const directed = this.seen.length;
    const totals = [tallies.ties.weight(tie, step), 1, 1];
    this.#profiles.forEach(({ items, values, size }, channel) => {
      for (let at = 0; at < size; at++) {
        const relation = items[at];
        const share = values[relation] / totals[channel];
        if (share >= LEAST_SHARE) row.token(channel * directed + relation, Math.sqrt(share));
      }
    });
    let latest = triplesOfTie.first(tie);
    for (let taken = 1; latest >= 0 && taken <= LATEST_RELATIONS; taken++) {
      const channel = totals.length + ageBand(step - tallies.triples.last(latest));
      row.token(channel * directed + triples.right(latest), 1 / Math.sqrt(taken));
      latest = triplesOfTie.next(latest);
    }
    describeName(row, history, subject, CHANNELS * directed);
    describeName(row, history, object, CHANNELS * directed + words.rarities.length);
  }

  /** The query must have been added. */
  addCandidate(lists: Lists, relation: number, weight?: number, answers?: number): void {
    const history = this.#history;
    const { tallies, triples, roles, step } = history;
    const { subject, object, tie, time } = this.#query;
    const counts = this.#counts;
    const inverse = history.inverseOf(relation);
    const chance = this.#baseline.values[relation];
    const row = lists.addCandidate(chance, weight, answers);
    row.magnitude(chance * 1e5);
    for (const direction of [relation, inverse]) {
      const triple = triples.find(tie, direction);
      describeTally(row, history, time, tallies.triples, triple, counts.part);
      for (let k = 1; k < SCALES; k += 2) describeShare(row, counts.part[k], counts.tie[k]);
      if (triple < 0) row.skip(1);
      else row.recency(tallies.ties.last(tie) - tallies.triples.last(triple));
    }
    this.#describeShares(row, tallies.roles, roles.find(subject, relation), counts.subject);
    this.#describeShares(row, tallies.roles, roles.find(object, inverse), counts.object);
    this.#describeShares(row, tallies.roles, roles.find(subject, inverse), counts.subject);
    this.#describeShares(row, tallies.roles, roles.find(object, relation), counts.object);
    tallies.relations.read(relation, step, counts.part);
    for (let k = 0; k < 3; k++) describeShare(row, counts.part[k], counts.all[k]);
    describeShare(row, counts.part[SCALES - 1], counts.all[SCALES - 1]);
    row.token(relation, 1);
  }

  #describeShares(row: Rows, tally: Tally, thing: number, whole: Float64Array): void {
    const part = tally.read(thing, this.#history.step, this.#counts.part);
    // An end that has long been silent has no share at the fast scales.
    for (let k = 0; k < SCALES; k++) describeShare(row, part[k], whole[k] + 0.1);
  }

  #readProfile(entity: number, inverted: boolean, profile: SparseVector): void {
    const history = this.#history;
    const { rolesOfEntity: lists, roles, tallies, step } = history;
    const total = tallies.entities.weight(entity, step);
    for (let role = lists.first(entity); role >= 0; role = lists.next(role)) {
      const relation = inverted ? history.inverseOf(roles.right(role)) : roles.right(role);
      profile.add(relation, tallies.roles.weight(role, step) / total);
    }
  }
}
