import type { Scorer } from '../head.ts';
import type { Queries } from '../queries.ts';
import { inverseOf, type Timeline } from '../timeline.ts';
import { decayTable, type EventGroups, groupEvents, halfLife, SCALES, Tally } from './tally.ts';

const DECAYS = [halfLife(1), halfLife(7), (age: number) => age ** -0.6, halfLife(300)];
export const FAST = 0;
/** The scale of the baseline. */
export const POWER = 2;
export const SLOW = 3;
/** Keeps every entity possible, and orders those that share no past with the query. */
const FLOOR = 1e-3;

/** The decayed counts of objects before one query (s, r, ?) at a time, and the baseline they give. */
export class EntityCounts {
  readonly bySubject: EventGroups;
  readonly byRelation: EventGroups;
  /** The objects of (s, r), of (s, inverse of r), of s, of r and of all events. */
  readonly exact: Tally;
  readonly reverse: Tally;
  readonly ofSubject: Tally;
  readonly ofRelation: Tally;
  readonly overall: Tally;
  readonly #timeline: Timeline;
  readonly #weights: Float64Array;
  #snapshot = -1;
  #relation = -1;

  constructor(timeline: Timeline) {
    const weights = decayTable(timeline, DECAYS);
    const tally = () => new Tally(timeline.graph.nodeCount, weights);
    this.#timeline = timeline;
    this.#weights = weights;
    this.byRelation = groupEvents(timeline, 'relation');
    this.bySubject = groupEvents(timeline, 'subject');
    this.exact = tally();
    this.reverse = tally();
    this.ofSubject = tally();
    this.ofRelation = tally();
    this.overall = tally();
  }

  /** Counts for a query. Queries of one snapshot and relation share work when they come together. */
  moveTo(subject: number, relation: number, snapshot: number): void {
    if (snapshot !== this.#snapshot) {
      this.overall.readAll(this.#timeline, this.#timeline.graph.targets, snapshot);
    }
    if (snapshot !== this.#snapshot || relation !== this.#relation) {
      this.ofRelation.read(this.byRelation, 'objects', relation, snapshot);
    }
    [this.#snapshot, this.#relation] = [snapshot, relation];
    const { objects, relations, snapshots, before } = this.bySubject;
    const inverse = inverseOf(relation, this.#timeline.relationCount);
    const [exact, reverse, all] = [
      this.exact.clear(),
      this.reverse.clear(),
      this.ofSubject.clear(),
    ];
    const [from, to] = before(subject, snapshot);
    for (let at = from; at < to; at++) {
      const age = snapshot - snapshots[at];
      all.add(objects[at], age);
      if (relations[at] === relation) exact.add(objects[at], age);
      else if (relations[at] === inverse) reverse.add(objects[at], age);
    }
  }

  /** What an event of this age counts at the baseline's scale. */
  powerWeight(age: number): number {
    return this.#weights[SCALES * age + POWER];
  }

  /** Counts of (s, r, o), plus P(o | s), plus half of P(o | r). */
  baselineOf(entity: number): number {
    const own = this.exact.count(entity, POWER) + this.ofSubject.share(entity, POWER);
    return own + this.#common(entity);
  }

  /** The sum of `baselineOf` over all entities, taking the floor's part as fixed. */
  get baselineTotal(): number {
    const shares =
      Math.sign(this.ofSubject.items.length) + 0.5 * Math.sign(this.ofRelation.items.length);
    return this.exact.totals[POWER] + shares + 2 * FLOOR;
  }

  /** The baseline of every entity. */
  scorer({ snapshot, subjects, givens }: Queries): Scorer {
    const scores = new Float32Array(this.#timeline.graph.nodeCount);
    const common = scores.slice();
    let commonRelation = -1;
    return (row) => {
      this.moveTo(subjects[row], givens[row], snapshot);
      if (commonRelation !== givens[row]) {
        for (let entity = 0; entity < common.length; entity++)
          common[entity] = this.#common(entity);
        commonRelation = givens[row];
      }
      scores.set(common);
      for (const entity of this.ofSubject.items) scores[entity] = this.baselineOf(entity);
      return scores;
    };
  }

  /** The part of the baseline that does not depend on the subject. */
  #common(entity: number): number {
    const floor = FLOOR * (this.overall.share(entity, POWER) + 1e-5);
    return 0.5 * this.ofRelation.share(entity, POWER) + floor;
  }
}
