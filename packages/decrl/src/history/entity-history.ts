import { createMatrix, type Matrix, rowOf } from '@driftgraph/core';
import { quickselect } from 'd3-array';
import type { Links } from '../encoder/window.ts';
import type { Scorer } from '../head.ts';
import type { Queries } from '../queries.ts';
import { inverseOf, type Timeline } from '../timeline.ts';
import { LinkList } from './link-list.ts';
import { decayTable, type EventGroups, groupEvents, halfLife, SCALES, Tally } from './tally.ts';

const DECAYS = [halfLife(1), halfLife(7), (age: number) => age ** -0.6, halfLife(300)];
const POWER = 2;
/** The candidates that the network sees for a query. The others keep their order by counts. */
export const SHORTLIST: number = 40;
/** Five counts at each scale, two shares and the four values that `#describe` ends with. */
export const FEATURES: number = 5 * SCALES + 6;
/** The totals of the query's own counts: exact, of the subject, and of the relation. */
export const QUERY_FEATURES: number = 3 * SCALES;
/** A candidate's latest events with the subject are told apart by relation and by these ages. */
export const AGE_BANDS = 3;
const LATEST_EVENTS = 5;
const CLOSE_PARTNERS = 12;
/** Keeps every entity possible, and orders those that share no past with the query. */
const FLOOR = 1e-3;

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

/** Moves the `count` items of the greatest score to the front, and returns them. */
function best(items: number[], count: number, score: (item: number) => number): number[] {
  if (items.length > count)
    quickselect(items, count, 0, items.length - 1, (a, b) => score(Number(b)) - score(Number(a)));
  return items.slice(0, count);
}

const squash = (count: number) => (count < 1e-4 ? 0 : 0.4 * Math.log(1 + 10 * count));

/** Reads the decayed counts of objects before any snapshot. */
export class EntityHistory {
  readonly #timeline: Timeline;
  readonly #bySubject: EventGroups;
  readonly #byRelation: EventGroups;
  /** The objects of (s, r), of (s, inverse of r), of s, of r and of all events. */
  readonly #exact: Tally;
  readonly #reverse: Tally;
  readonly #ofSubject: Tally;
  readonly #ofRelation: Tally;
  readonly #overall: Tally;
  readonly #ofPartner: Tally;
  /** For each entity, and zero between queries: the chance of reaching it in two steps. */
  readonly #twoSteps: Float64Array;
  readonly #merits: Float64Array;
  readonly #slots: Int32Array;
  readonly #latest = new LinkList();
  readonly #partners = new Map<number, { entity: number; share: number }[]>();
  #snapshot = -1;
  #relation = -1;
  #popular: number[] = [];

  constructor(timeline: Timeline) {
    const { nodeCount } = timeline.graph;
    const weights = decayTable(timeline, DECAYS);
    this.#timeline = timeline;
    this.#bySubject = groupEvents(timeline, 'subject');
    this.#byRelation = groupEvents(timeline, 'relation');
    this.#exact = new Tally(nodeCount, weights);
    this.#reverse = new Tally(nodeCount, weights);
    this.#ofSubject = new Tally(nodeCount, weights);
    this.#ofRelation = new Tally(nodeCount, weights);
    this.#overall = new Tally(nodeCount, weights);
    this.#ofPartner = new Tally(nodeCount, weights);
    this.#twoSteps = new Float64Array(nodeCount);
    this.#merits = new Float64Array(nodeCount);
    this.#slots = new Int32Array(nodeCount).fill(-1);
  }

  read({ snapshot, subjects, givens }: Queries): EntityPast {
    const { length } = subjects;
    const candidates = new Int32Array(length * SHORTLIST).fill(-1);
    const features = createMatrix(length * SHORTLIST, FEATURES);
    const queryFeatures = createMatrix(length, QUERY_FEATURES);
    const baseline = createMatrix(length, SHORTLIST + 1);
    baseline.data.fill(-50);
    subjects.forEach((subject, row) => {
      this.#tally(subject, givens[row], snapshot);
      const reached = this.#walkTwoSteps(subject);
      const shortlist = this.#shortlist(subject, reached);
      const logs = rowOf(baseline, row);
      let rest = this.#baselineTotal();
      shortlist.forEach((entity, place) => {
        const weight = this.#baselineOf(entity);
        rest -= weight;
        logs[place] = Math.log(weight);
        this.#describe(
          entity,
          subject,
          logs[place],
          features.data,
          (row * SHORTLIST + place) * FEATURES,
        );
      });
      logs[SHORTLIST] = Math.log(Math.max(rest, 1e-9));
      candidates.set(shortlist, row * SHORTLIST);
      [this.#exact, this.#ofSubject, this.#ofRelation].forEach(({ totals }, part) => {
        rowOf(queryFeatures, row).set(totals.map(squash), part * SCALES);
      });
      this.#linkLatest(subject, shortlist, row * SHORTLIST);
      for (const entity of reached) this.#twoSteps[entity] = 0;
    });
    return { candidates, features, queryFeatures, baseline, latest: this.#latest.take() };
  }

  /** The counting baseline: counts of (s, r, o), plus P(o | s), plus half of P(o | r). */
  count({ snapshot, subjects, givens }: Queries): Scorer {
    const scores = new Float32Array(this.#slots.length);
    const shared = scores.slice();
    let sharedRelation = -1;
    return (row) => {
      this.#tally(subjects[row], givens[row], snapshot);
      if (sharedRelation !== givens[row]) {
        for (let entity = 0; entity < shared.length; entity++)
          shared[entity] = this.#common(entity);
        sharedRelation = givens[row];
      }
      scores.set(shared);
      for (const entity of this.#ofSubject.items) scores[entity] = this.#baselineOf(entity);
      return scores;
    };
  }

  /** The part of the baseline that does not depend on the subject. */
  #common(entity: number): number {
    const floor = FLOOR * (this.#overall.share(entity, POWER) + 1e-5);
    return 0.5 * this.#ofRelation.share(entity, POWER) + floor;
  }

  #baselineOf(entity: number): number {
    const own = this.#exact.count(entity, POWER) + this.#ofSubject.share(entity, POWER);
    return own + this.#common(entity);
  }

  #baselineTotal(): number {
    const [ofSubject, ofRelation] = [this.#ofSubject, this.#ofRelation].map(({ items }) =>
      Math.sign(items.length),
    );
    return this.#exact.totals[POWER] + ofSubject + 0.5 * ofRelation + 2 * FLOOR;
  }

  #tally(subject: number, relation: number, snapshot: number): void {
    if (snapshot !== this.#snapshot) {
      this.#overall.readAll(this.#timeline, this.#timeline.graph.targets, snapshot);
      this.#partners.clear();
    }
    if (snapshot !== this.#snapshot || relation !== this.#relation) {
      const tally = this.#ofRelation.read(this.#byRelation, 'objects', relation, snapshot);
      this.#popular = best(tally.items, SHORTLIST, (entity) => tally.count(entity, POWER));
    }
    [this.#snapshot, this.#relation] = [snapshot, relation];
    const { objects, relations, snapshots, before } = this.#bySubject;
    const inverse = inverseOf(relation, this.#timeline.relationCount);
    const [exact, reverse, all] = [
      this.#exact.clear(),
      this.#reverse.clear(),
      this.#ofSubject.clear(),
    ];
    const [from, to] = before(subject, snapshot);
    for (let at = from; at < to; at++) {
      const age = snapshot - snapshots[at];
      all.add(objects[at], age);
      if (relations[at] === relation) exact.add(objects[at], age);
      else if (relations[at] === inverse) reverse.add(objects[at], age);
    }
  }

  #closePartners(entity: number): { entity: number; share: number }[] {
    let partners = this.#partners.get(entity);
    if (!partners) {
      const tally = this.#ofPartner.read(this.#bySubject, 'objects', entity, this.#snapshot);
      partners = best(tally.items, CLOSE_PARTNERS, (other) => tally.count(other, POWER)).map(
        (other) => ({ entity: other, share: tally.share(other, POWER) }),
      );
      this.#partners.set(entity, partners);
    }
    return partners;
  }

  #walkTwoSteps(subject: number): number[] {
    const reached: number[] = [];
    for (const first of this.#closePartners(subject)) {
      for (const { entity, share } of this.#closePartners(first.entity)) {
        if (this.#twoSteps[entity] === 0) reached.push(entity);
        this.#twoSteps[entity] += first.share * share;
      }
    }
    return reached;
  }

  #shortlist(subject: number, reached: number[]): number[] {
    const merits = this.#merits;
    const pool: number[] = [];
    for (const source of [this.#ofSubject.items, reached, this.#popular]) {
      for (const entity of source) {
        if (merits[entity] > 0) continue;
        const nearness = entity === subject ? 0 : this.#twoSteps[entity];
        merits[entity] = this.#baselineOf(entity) + 0.5 * nearness;
        pool.push(entity);
      }
    }
    const shortlist = best(pool, SHORTLIST, (entity) => merits[entity]);
    for (const entity of pool) merits[entity] = 0;
    return shortlist;
  }

  #describe(
    entity: number,
    subject: number,
    logBaseline: number,
    out: Float32Array,
    at: number,
  ): void {
    for (let scale = 0; scale < SCALES; scale++) {
      out[at++] = squash(this.#exact.count(entity, scale));
      out[at++] = squash(this.#reverse.count(entity, scale));
      out[at++] = squash(this.#ofSubject.count(entity, scale));
      out[at++] = squash(this.#ofRelation.count(entity, scale));
      out[at++] = 0.5 * squash(this.#overall.count(entity, scale));
    }
    out[at++] = 2 * Math.sqrt(this.#ofSubject.share(entity, POWER));
    out[at++] = 2 * Math.sqrt(this.#exact.share(entity, POWER));
    out[at++] = squash(30 * this.#twoSteps[entity]);
    out[at++] = 0.3 * logBaseline + 1;
    out[at++] = Math.sign(this.#ofSubject.count(entity, POWER));
    out[at] = Number(entity === subject);
  }

  #linkLatest(subject: number, shortlist: number[], firstSlot: number): void {
    const { objects, relations, snapshots, before } = this.#bySubject;
    const linked = new Uint8Array(SHORTLIST);
    shortlist.forEach((entity, place) => {
      this.#slots[entity] = place;
    });
    const [from, to] = before(subject, this.#snapshot);
    for (let at = to - 1; at >= from; at--) {
      const place = this.#slots[objects[at]];
      if (place < 0 || linked[place] === LATEST_EVENTS) continue;
      const age = this.#snapshot - snapshots[at];
      const band = age <= 2 ? 0 : age <= 14 ? 1 : 2;
      this.#latest.add(
        relations[at] * AGE_BANDS + band,
        firstSlot + place,
        1 / Math.sqrt(++linked[place]),
      );
    }
    for (const entity of shortlist) this.#slots[entity] = -1;
  }
}
