import { SCALES } from '../history/forgetting.ts';
import type { History } from '../history/history.ts';
import { createCounts } from '../history/tally.ts';
import type { Lists, Rows, Shape } from '../ranker/lists.ts';
import {
  AGE_BANDS,
  ageBand,
  type Describer,
  describeName,
  describeShare,
  describeTally,
  PER_SHARE,
  TALLY_FEATURES,
  UNSEEN,
} from './describer.ts';
import { Neighbourhood } from './neighbourhood.ts';
import { SparseVector } from './sparse-vector.ts';

/** The baseline adds these parts of P(o | r) and of P(o) to the count of (s, r, o) and P(o | s). */
const OF_RELATION = 0.5;
const OF_ALL = 1e-3;
/** The ranker starts from the baseline with this part spread evenly, so that no start is extreme. */
const EVEN = 0.05;
/** How much the end of each kind of walk counts towards the shortlist, beside the baseline. */
const OF_WALKS = [0.5, 0.5, 0.25, 0.25, 0.25];
const LATEST_RELATIONS = 5;
const SLOWEST = SCALES - 1;

/** Describes the objects of (s, r, ?). An event (u, v) is the fact (u, 0, v). */
export class EntityDescriber implements Describer {
  readonly shape: Shape;
  seen: readonly number[] = [];
  unseen = 0;
  readonly #history: History;
  /** Features that would repeat others, or always be 0, are left out. */
  readonly #hasKinds: boolean;
  readonly #hasReverse: boolean;
  readonly #near: Neighbourhood;
  readonly #merits: SparseVector;
  readonly #query = { subject: 0, relation: 0, inverse: 0, role: -1, time: 0 };
  /** Under the power law. */
  readonly #weights = { role: 0, subject: 0, relation: 0, all: 0 };
  readonly #counts = {
    role: createCounts(),
    subject: createCounts(),
    triple: createCounts(),
    tie: createCounts(),
    asObject: createCounts(),
    object: createCounts(),
    other: createCounts(),
  };
  /** The parts of the baseline that all queries of a step share, and of a relation, and the whole. */
  #common?: { step: number; relation: number } & Record<'floor' | 'values' | 'all', Float32Array>;

  constructor(history: History) {
    const directed = 2 * history.relationCount;
    const words = history.survey.words.length;
    this.#history = history;
    this.#hasKinds = history.relationCount > 1;
    this.#hasReverse = !history.survey.twoSided;
    this.#near = new Neighbourhood(history);
    this.#merits = new SparseVector(history.entityCount);
    const tallies = 3 + Number(this.#hasKinds) + Number(this.#hasReverse);
    this.shape = {
      query: { features: tallies * TALLY_FEATURES + 6, tokens: directed + words },
      candidate: {
        features: tallies * TALLY_FEATURES + 27,
        tokens: directed * AGE_BANDS + words,
      },
    };
  }

  open(subject: number, relation: number, time: number): void {
    const history = this.#history;
    const { tallies, roles, step } = history;
    const [query, weights] = [this.#query, this.#weights];
    const role = roles.find(subject, relation);
    query.subject = subject;
    query.relation = relation;
    query.inverse = history.inverseOf(relation);
    query.role = role;
    query.time = time;
    weights.role = tallies.roles.weight(role, step);
    weights.subject = tallies.entities.weight(subject, step) || 1;
    weights.relation = tallies.relations.weight(relation, step) || 1;
    weights.all = 2 * tallies.all.weight(0, step) || 1;
    this.seen = history.objectsFor(relation);
    this.unseen = history.unseenFor(relation);
    this.#near.moveTo(subject, role);
  }

  recognise(entity: number): number {
    return this.#history.degrees[entity] > 0 ? entity : UNSEEN;
  }

  shortlist(count: number): number[] {
    const history = this.#history;
    const { objects, partners, friends, namesakes, echoes, current } = this.#near;
    const { subject, relation, inverse } = this.#query;
    this.#near.walk(subject, relation);
    const merits = this.#merits.clear();
    const add = (entity: number, merit: number) => {
      if (history.canBeObject(entity, relation)) merits.add(entity, merit);
    };
    const addAll = ({ items, values, size }: SparseVector, divisor: number, except = UNSEEN) => {
      for (let at = 0; at < size; at++)
        if (items[at] !== except) add(items[at], values[items[at]] / divisor);
    };
    addAll(objects, 1);
    addAll(partners, this.#weights.subject);
    [friends, namesakes, ...echoes].forEach((ends, walk) => {
      addAll(ends, 1 / OF_WALKS[walk], subject);
    });
    const popular = history.chiefs.subjects;
    for (let at = popular.open(inverse); at < popular.end; at++) {
      add(popular.items[at], OF_RELATION * popular.shares[at]);
    }
    const wanted = count + current;
    for (let at = this.seen.length - 1; at >= 0 && merits.size < wanted; at--) {
      add(this.seen[at], 0);
    }
    return merits.top(wanted);
  }

  /** The baseline's chance of a candidate, whose role as an object is given. */
  #chanceOf(entity: number, asObject: number): number {
    const total = this.#weights.role + Math.sign(this.#near.partners.size) + OF_RELATION;
    const share = entity === UNSEEN ? 0 : this.#baselineOf(entity, asObject) / total;
    return (1 - EVEN) * share + EVEN / (this.seen.length + this.unseen);
  }

  chanceOfAll(): Float32Array {
    const { entityCount, step, rolesOfRelation: lists, roles, tallies } = this.#history;
    const { relation, inverse } = this.#query;
    const room = () => new Float32Array(entityCount);
    this.#common ??= { step: -1, relation: -1, floor: room(), values: room(), all: room() };
    const common = this.#common;
    const { floor, values, all } = common;
    for (let entity = 0; common.step !== step && entity < entityCount; entity++) {
      floor[entity] = (OF_ALL * tallies.entities.weight(entity, step)) / this.#weights.all + 1e-12;
    }
    if (common.step !== step || common.relation !== relation) {
      values.set(floor);
      for (let role = lists.first(inverse); role >= 0; role = lists.next(role)) {
        values[roles.left(role)] +=
          (OF_RELATION * tallies.roles.weight(role, step)) / this.#weights.relation;
      }
      Object.assign(common, { step, relation });
    }
    all.set(values);
    const { objects, partners } = this.#near;
    objects.addTo(all);
    partners.addTo(all, this.#weights.subject);
    return all;
  }

  addQuery({ queries }: Lists): void {
    const history = this.#history;
    const { tallies, roles, survey } = history;
    const { subject, relation, inverse, role, time } = this.#query;
    const counts = this.#counts;
    this.#near.walk(subject, relation);
    const row = queries.begin();
    describeTally(row, history, time, tallies.roles, role, counts.role);
    if (this.#hasReverse) {
      describeTally(row, history, time, tallies.roles, roles.find(subject, inverse), counts.other);
    }
    describeTally(row, history, time, tallies.entities, subject, counts.subject);
    describeTally(row, history, time, tallies.novelty, subject, counts.other);
    describeShare(row, counts.other[SLOWEST], counts.subject[SLOWEST]);
    describeShare(row, counts.other[SLOWEST - 2], counts.subject[SLOWEST - 2]);
    if (this.#hasKinds) {
      describeTally(row, history, time, tallies.relations, relation, counts.other);
    }
    row.magnitude((4 * (time - history.nextTime + survey.gap)) / survey.gap);
    row.magnitude(this.#near.current);
    row.magnitude(this.#near.objects.size);
    row.magnitude(this.unseen);
    row.token(relation, 1);
    describeName(row, history, subject, 2 * history.relationCount);
  }

  /** The query must have been added. */
  addCandidate(lists: Lists, entity: number, weight?: number, answers?: number): void {
    const asObject = this.#history.roles.find(entity, this.#query.inverse);
    const chance = this.#chanceOf(entity, asObject);
    const row = lists.addCandidate(chance, weight, answers);
    row.magnitude(chance * 1e6);
    row.flag(entity === UNSEEN);
    if (entity === UNSEEN) return;
    row.flag(entity === this.#query.subject);
    this.#describeCounts(row, entity, asObject);
    this.#describeWalks(row, entity);
    const history = this.#history;
    describeName(row, history, entity, 2 * history.relationCount * AGE_BANDS);
  }

  #baselineOf(entity: number, asObject: number): number {
    const { tallies, step } = this.#history;
    const { objects, partners } = this.#near;
    const weights = this.#weights;
    return (
      objects.values[entity] +
      partners.values[entity] / weights.subject +
      (OF_RELATION * tallies.roles.weight(asObject, step)) / weights.relation +
      (OF_ALL * tallies.entities.weight(entity, step)) / weights.all
    );
  }

  #describeCounts(row: Rows, entity: number, asObject: number): void {
    const history = this.#history;
    const { tallies, ties, triples, triplesOfTie, step } = history;
    const { subject, relation, inverse, role, time } = this.#query;
    const counts = this.#counts;
    const tie = ties.find(subject, entity);
    const triple = triples.find(tie, relation);
    describeTally(row, history, time, tallies.triples, triple, counts.triple);
    if (this.#hasReverse) {
      describeTally(row, history, time, tallies.triples, triples.find(tie, inverse), counts.other);
    }
    if (this.#hasKinds) describeTally(row, history, time, tallies.ties, tie, counts.tie);
    else tallies.ties.read(tie, step, counts.tie);
    describeTally(row, history, time, tallies.roles, asObject, counts.asObject);
    describeTally(row, history, time, tallies.entities, entity, counts.object);
    for (let k = 1; k < SCALES; k += 2) {
      describeShare(row, counts.triple[k], counts.role[k]);
      describeShare(row, counts.tie[k], counts.subject[k]);
    }
    describeShare(row, counts.tie[SLOWEST], counts.object[SLOWEST]);
    describeShare(row, counts.asObject[SLOWEST], counts.object[SLOWEST]);
    describeShare(row, history.degrees[entity], tallies.entities.total(entity));
    row.magnitude(history.degrees[entity]);
    // How much has happened to either end since they last met.
    const place = this.#near.places.values[entity];
    row.magnitude(place && history.depth / place);
    if (triple < 0) row.skip(1);
    else row.recency(tallies.roles.last(role) - tallies.triples.last(triple));
    if (tie < 0) row.skip(1);
    else row.recency(tallies.entities.last(entity) - tallies.ties.last(tie));

    let latest = triplesOfTie.first(tie);
    for (let taken = 1; latest >= 0 && taken <= LATEST_RELATIONS; taken++) {
      const band = ageBand(step - tallies.triples.last(latest));
      row.token(triples.right(latest) * AGE_BANDS + band, 1 / Math.sqrt(taken));
      latest = triplesOfTie.next(latest);
    }
  }

  /** Walks from the subject to the candidate, and from the candidate back. */
  #describeWalks(row: Rows, entity: number): void {
    const { chiefs, words } = this.#history;
    const { objects, partners, places, friends, namesakes, echoes } = this.#near;
    let common = 0;
    let lately = 0;
    let likeObjects = 0;
    let threeSteps = 0;
    let byName = 0;
    for (let at = chiefs.partners.open(entity), end = chiefs.partners.end; at < end; at++) {
      const partner = chiefs.partners.items[at];
      const chance = chiefs.partners.shares[at];
      if (partner === this.#query.subject) continue;
      threeSteps += chance * friends.values[partner];
      byName += chance * namesakes.values[partner];
      if (places.values[partner] === 0) continue;
      common++;
      lately += chance * partners.values[partner];
      likeObjects += chance * objects.values[partner];
    }
    row.magnitude(common);
    describeShare(row, lately, this.#weights.subject);
    describeShare(row, likeObjects, this.#weights.role);
    row.magnitude(10 * PER_SHARE * threeSteps);
    row.magnitude(10 * PER_SHARE * byName);
    row.magnitude(PER_SHARE * friends.values[entity]);
    row.magnitude(PER_SHARE * namesakes.values[entity]);
    for (let at = 0; at < echoes.length; at++) row.magnitude(PER_SHARE * echoes[at].values[entity]);
    row.magnitude(words.overlap(this.#query.subject, entity) ** 2);
  }
}
