import { createMatrix, type Matrix, rowOf } from '@driftgraph/core';
import type { Links } from '../encoder/window.ts';
import type { Scorer } from '../head.ts';
import type { Queries } from '../queries.ts';
import type { Timeline } from '../timeline.ts';
import { EntityCounts, POWER } from './entity-counts.ts';
import { LinkList } from './link-list.ts';
import type { NameWords } from './name-words.ts';
import { best, likeliestSteps, StepCache, Walk } from './nearby.ts';
import { SCALES, type Tally } from './tally.ts';

/** The candidates that the network sees for a query. The others keep their order by counts. */
export const SHORTLIST = 40;
/** Five counts at each scale, and the eight values that `#describe` ends with. */
export const FEATURES: number = 5 * SCALES + 8;
/** The totals of the query's own counts: exact, of the subject, and of the relation. */
export const QUERY_FEATURES: number = 3 * SCALES;
/** A candidate's latest events with the subject are told apart by relation and by band of age. */
export const AGE_BANDS = 3;
const ageBand = (age: number) => (age <= 2 ? 0 : age <= 14 ? 1 : 2);
const LATEST_EVENTS = 5;
/** How much the chance of a walk counts towards the shortlist, beside the baseline. */
const WALK_MERIT = 0.5;
/** The logit of a slot with no candidate. */
const EMPTY = -50;

/** What came before some queries (s, r, ?). Query `q` has the slots from q × `SHORTLIST`. */
export interface EntityPast {
  /** Each slot's entity, or −1. */
  readonly candidates: Int32Array;
  readonly features: Matrix;
  readonly queryFeatures: Matrix;
  /** From (directed relation, age band) to slot. */
  readonly latest: Links;
  /** The logarithm of the counting baseline for each slot, then for all other entities together. */
  readonly baseline: Matrix;
}

const squash = (count: number) => (count < 1e-4 ? 0 : 0.4 * Math.log(1 + 10 * count));

/** Finds and describes the likely objects of queries, from the events before them. */
export class EntityHistory {
  readonly words: NameWords;
  readonly #counts: EntityCounts;
  readonly #ofPartner: Tally;
  /** To the partners of the subject's partners, and to the bearers of the words in its name. */
  readonly #byPartners: Walk;
  readonly #byWords: Walk;
  readonly #partners = new StepCache();
  readonly #namesakes = new StepCache();
  /** For each entity. Between queries they hold 0 and −1. */
  readonly #merits: Float64Array;
  readonly #places: Int32Array;
  readonly #latest = new LinkList();

  constructor(timeline: Timeline, words: NameWords) {
    const { nodeCount } = timeline.graph;
    this.words = words;
    this.#counts = new EntityCounts(timeline);
    this.#ofPartner = this.#counts.overall.blank();
    this.#byPartners = new Walk(nodeCount);
    this.#byWords = new Walk(nodeCount);
    this.#merits = new Float64Array(nodeCount);
    this.#places = new Int32Array(nodeCount).fill(-1);
  }

  count(queries: Queries): Scorer {
    return this.#counts.scorer(queries);
  }

  read({ snapshot, subjects, givens }: Queries): EntityPast {
    const counts = this.#counts;
    const { length } = subjects;
    const candidates = new Int32Array(length * SHORTLIST).fill(-1);
    const features = createMatrix(length * SHORTLIST, FEATURES);
    const queryFeatures = createMatrix(length, QUERY_FEATURES);
    const baseline = createMatrix(length, SHORTLIST + 1);
    baseline.data.fill(EMPTY);
    this.#partners.clear();
    this.#namesakes.clear();
    let popular: number[] = [];
    subjects.forEach((subject, row) => {
      counts.moveTo(subject, givens[row], snapshot);
      if (givens[row] !== givens[row - 1]) {
        const { ofRelation } = counts;
        popular = best([...ofRelation.items], SHORTLIST, (o) => ofRelation.count(o, POWER));
      }
      this.#walk(subject, snapshot);
      const shortlist = this.#shortlist(subject, popular);
      const firstSlot = row * SHORTLIST;
      const logs = rowOf(baseline, row);
      let rest = counts.baselineTotal;
      shortlist.forEach((entity, place) => {
        const weight = counts.baselineOf(entity);
        rest -= weight;
        logs[place] = Math.log(weight);
        this.#describe(entity, subject, logs[place], features.data, (firstSlot + place) * FEATURES);
      });
      logs[SHORTLIST] = Math.log(Math.max(rest, 1e-9));
      candidates.set(shortlist, firstSlot);
      [counts.exact, counts.ofSubject, counts.ofRelation].forEach(({ totals }, part) => {
        queryFeatures.data.set(totals.map(squash), row * QUERY_FEATURES + part * SCALES);
      });
      this.#linkLatest(subject, snapshot, shortlist, firstSlot);
    });
    return { candidates, features, queryFeatures, baseline, latest: this.#latest.take() };
  }

  #walk(subject: number, snapshot: number): void {
    const { bySubject, overall } = this.#counts;
    const partnersOf = (entity: number) =>
      this.#partners.from(entity, () => {
        const tally = this.#ofPartner.read(bySubject, 'objects', entity, snapshot);
        return likeliestSteps(tally.items, (other) => tally.count(other, POWER));
      });
    this.#byPartners.take(partnersOf(subject), partnersOf);

    const activity = (entity: number) => overall.count(entity, POWER);
    const namesakesBy = (word: number) =>
      this.#namesakes.from(word, () =>
        likeliestSteps(this.words.bearers[word].filter(activity), activity),
      );
    const rarity = (word: number) => this.words.rarities[word] ** 2;
    this.#byWords.take(likeliestSteps([...this.words.of(subject)], rarity), namesakesBy);
  }

  #shortlist(subject: number, popular: number[]): number[] {
    const [counts, merits, byPartners, byWords] = [
      this.#counts,
      this.#merits,
      this.#byPartners,
      this.#byWords,
    ];
    const pool: number[] = [];
    for (const source of [counts.ofSubject.items, byPartners.reached, byWords.reached, popular]) {
      for (const entity of source) {
        if (merits[entity] > 0) continue;
        const walked =
          entity === subject ? 0 : byPartners.chances[entity] + byWords.chances[entity];
        merits[entity] = counts.baselineOf(entity) + WALK_MERIT * walked;
        pool.push(entity);
      }
    }
    const shortlist = best(pool, SHORTLIST, (entity) => merits[entity]);
    for (const entity of pool) merits[entity] = 0;
    return shortlist;
  }

  /** The factors only bring each feature to about unit size. */
  #describe(
    entity: number,
    subject: number,
    logBaseline: number,
    out: Float32Array,
    at: number,
  ): void {
    const { exact, reverse, ofSubject, ofRelation, overall } = this.#counts;
    for (let scale = 0; scale < SCALES; scale++) {
      out[at++] = squash(exact.count(entity, scale));
      out[at++] = squash(reverse.count(entity, scale));
      out[at++] = squash(ofSubject.count(entity, scale));
      out[at++] = squash(ofRelation.count(entity, scale));
      out[at++] = 0.5 * squash(overall.count(entity, scale));
    }
    out[at++] = 2 * Math.sqrt(ofSubject.share(entity, POWER));
    out[at++] = 2 * Math.sqrt(exact.share(entity, POWER));
    out[at++] = squash(30 * this.#byPartners.chances[entity]);
    out[at++] = squash(30 * this.#byWords.chances[entity]);
    out[at++] = 0.3 * this.words.overlap(subject, entity);
    out[at++] = 0.3 * logBaseline + 1;
    out[at++] = Math.sign(ofSubject.count(entity, POWER));
    out[at] = Number(entity === subject);
  }

  #linkLatest(subject: number, snapshot: number, shortlist: number[], firstSlot: number): void {
    const { objects, relations, snapshots, before } = this.#counts.bySubject;
    const places = this.#places;
    const linked = new Uint8Array(SHORTLIST);
    shortlist.forEach((entity, place) => {
      places[entity] = place;
    });
    const [from, to] = before(subject, snapshot);
    for (let at = to - 1; at >= from; at--) {
      const place = places[objects[at]];
      if (place < 0) continue;
      const kind = relations[at] * AGE_BANDS + ageBand(snapshot - snapshots[at]);
      this.#latest.add(kind, firstSlot + place, 1 / Math.sqrt(++linked[place]));
      if (linked[place] === LATEST_EVENTS) places[objects[at]] = -1;
    }
    for (const entity of shortlist) places[entity] = -1;
  }
}
