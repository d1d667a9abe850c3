import type { Links } from '../encoder/window.ts';
import { type EntityCounts, FAST, POWER, SLOW } from './entity-counts.ts';
import { LinkList } from './link-list.ts';
import type { NameWords } from './name-words.ts';
import type { Neighbourhood } from './neighbourhood.ts';
import { SCALES } from './tally.ts';

/** How many values each part of a candidate's description has, in their order. */
const WIDTHS = { counts: 5 * SCALES + 8, links: 7, peers: 3, lastMeeting: 2 };
const PEERS_AT = WIDTHS.counts + WIDTHS.links;
const LAST_MEETING_AT = PEERS_AT + WIDTHS.peers;
export const FEATURES: number = LAST_MEETING_AT + WIDTHS.lastMeeting;
/** A feature is a byte that counts these, so that many can be kept from one epoch to the next. */
export const FEATURE_UNIT: number = 1 / 32;

/** A candidate's latest events with the subject are told apart by relation and by band of age. */
export const AGE_BANDS = 3;
const ageBand = (age: number) => (age <= 2 ? 0 : age <= 14 ? 1 : 2);
const LATEST_EVENTS = 5;
/** Of the relation's latest events, for what the subject's peers have done. */
const PEER_EVENTS = 1024;

export const squash = (count: number): number =>
  count < 1e-4 ? 0 : 0.4 * Math.log(1 + 10 * count);

export interface Shortlist {
  readonly subject: number;
  readonly relation: number;
  readonly snapshot: number;
  readonly entities: readonly number[];
  /** The slot of the first of `entities`, among those of the whole batch. */
  readonly firstSlot: number;
}

/** Describes each query's candidates. The factors only bring each feature to about unit size. */
export class CandidateFeatures {
  readonly #counts: EntityCounts;
  readonly #near: Neighbourhood;
  readonly #words: NameWords;
  /** Each entity's place in the shortlist, or −1. */
  readonly #places: Int32Array;
  readonly #latest = new LinkList();

  constructor(counts: EntityCounts, near: Neighbourhood, words: NameWords, entityCount: number) {
    this.#counts = counts;
    this.#near = near;
    this.#words = words;
    this.#places = new Int32Array(entityCount).fill(-1);
  }

  /** Fills the shortlist's rows of `table`. The counts must be at its query. */
  describe(shortlist: Shortlist, table: Int8Array): void {
    const { entities, subject, snapshot, firstSlot } = shortlist;
    const out = new Float32Array(entities.length * FEATURES);
    entities.forEach((entity, place) => {
      this.#places[entity] = place;
      this.#describeCounts(entity, subject, out, place * FEATURES);
      this.#describeLinks(entity, snapshot, out, place * FEATURES + WIDTHS.counts);
    });
    this.#describePeers(shortlist, out);
    this.#describeMeetings(shortlist, out);
    for (const entity of entities) this.#places[entity] = -1;
    for (let at = 0; at < out.length; at++) {
      const code = Math.floor(out[at] / FEATURE_UNIT + 0.5);
      table[firstSlot * FEATURES + at] = Math.max(Math.min(code, 127), -127);
    }
  }

  /** From (directed relation, age band) to slot, for all that was described since the last call. */
  takeLatest(): Links {
    return this.#latest.take();
  }

  #describeCounts(entity: number, subject: number, out: Float32Array, at: number): void {
    const { exact, reverse, ofSubject, ofRelation, overall } = this.#counts;
    for (let scale = 0; scale < SCALES; scale++) {
      out[at++] = squash(exact.count(entity, scale));
      out[at++] = squash(reverse.count(entity, scale));
      out[at++] = squash(ofSubject.count(entity, scale));
      out[at++] = squash(ofRelation.count(entity, scale));
      out[at++] = 0.5 * squash(overall.count(entity, scale));
    }
    const met = ofSubject.count(entity, POWER);
    const activity = overall.count(entity, POWER);
    const expected = ofRelation.totals[SLOW] * overall.share(entity, SLOW);
    out[at++] = 2 * Math.sqrt(ofSubject.share(entity, POWER));
    out[at++] = 2 * Math.sqrt(exact.share(entity, POWER));
    out[at++] = 2 * Math.sqrt(met / (Math.max(activity, met) + 0.05));
    out[at++] = 0.5 * Math.log((ofRelation.count(entity, SLOW) + 0.2) / (expected + 0.2));
    out[at++] = 0.3 * this.#words.overlap(subject, entity);
    out[at++] = 0.3 * Math.log(this.#counts.baselineOf(entity)) + 1;
    out[at++] = Math.sign(met);
    out[at] = Number(entity === subject);
  }

  /** Paths of two steps from the subject to the candidate and back, and the candidate's age. */
  #describeLinks(entity: number, snapshot: number, out: Float32Array, at: number): void {
    const { exact, ofSubject, overall, bySubject } = this.#counts;
    let back = 0;
    let lately = 0;
    let likeAnswers = 0;
    const { places, chances } = this.#near.partners.from(entity);
    for (let step = 0; step < places.length; step++) {
      const partner = places[step];
      const chance = chances[step];
      const met = ofSubject.count(partner, POWER);
      if (met === 0) continue;
      back += (chance * met) / Math.max(overall.count(partner, POWER), met);
      lately += chance * ofSubject.count(partner, FAST);
      likeAnswers += chance * exact.share(partner, POWER);
    }
    const [from, to] = bySubject.before(entity, snapshot);
    out[at++] = squash(30 * this.#near.byPartners.chances[entity]);
    out[at++] = squash(30 * this.#near.byWords.chances[entity]);
    out[at++] = squash(30 * back);
    out[at++] = squash(3 * lately);
    out[at++] = squash(10 * likeAnswers);
    if (from === to) return;
    out[at++] = 0.3 * Math.log(snapshot - bySubject.snapshots[to - 1]);
    out[at] = 0.3 * Math.log(snapshot - bySubject.snapshots[from]);
  }

  /** How often the subject's partners, their partners and its namesakes gave each answer. */
  #describePeers({ subject, relation, snapshot, entities }: Shortlist, out: Float32Array): void {
    const { ofSubject, overall, byRelation } = this.#counts;
    const { subjects, objects, snapshots } = byRelation;
    const { byPartners, byWords } = this.#near;
    const [from, to] = byRelation.before(relation, snapshot);
    for (let event = Math.max(from, to - PEER_EVENTS); event < to; event++) {
      const place = this.#places[objects[event]];
      const peer = subjects[event];
      if (place < 0 || peer === subject) continue;
      const at = place * FEATURES + PEERS_AT;
      const weight = this.#counts.powerWeight(snapshot - snapshots[event]);
      const ofActivity = (30 * weight) / (overall.count(peer, POWER) + 0.1);
      out[at] += weight * ofSubject.share(peer, POWER);
      out[at + 1] += ofActivity * byPartners.chances[peer];
      out[at + 2] += ofActivity * byWords.chances[peer];
    }
    for (let place = 0; place < entities.length; place++) {
      const first = place * FEATURES + PEERS_AT;
      for (let at = first; at < first + WIDTHS.peers; at++) out[at] = squash(5 * out[at]);
    }
  }

  #describeMeetings(shortlist: Shortlist, out: Float32Array): void {
    const { subject, snapshot, entities, firstSlot } = shortlist;
    const { objects, relations, snapshots, before } = this.#counts.bySubject;
    const linked = new Uint8Array(entities.length);
    const [from, to] = before(subject, snapshot);
    for (let event = to - 1; event >= from; event--) {
      const place = this.#places[objects[event]];
      if (place < 0 || linked[place] === LATEST_EVENTS) continue;
      const age = snapshot - snapshots[event];
      if (linked[place] === 0) {
        out[place * FEATURES + LAST_MEETING_AT] = 0.3 * Math.log(age);
        out[place * FEATURES + LAST_MEETING_AT + 1] = 1 / age;
      }
      const kind = relations[event] * AGE_BANDS + ageBand(age);
      this.#latest.add(kind, firstSlot + place, 1 / Math.sqrt(++linked[place]));
    }
  }
}
