import { createMatrix, type Matrix, rowOf } from '@driftgraph/core';
import type { Links } from '../encoder/window.ts';
import type { Scorer } from '../head.ts';
import type { Queries } from '../queries.ts';
import type { Timeline } from '../timeline.ts';
import { CandidateFeatures, FEATURES, squash } from './candidate-features.ts';
import { EntityCounts, POWER } from './entity-counts.ts';
import type { NameWords } from './name-words.ts';
import { best } from './nearby.ts';
import { Neighbourhood } from './neighbourhood.ts';
import { type EventGroups, SCALES } from './tally.ts';

/** The candidates that the network sees for a query. The others keep their order by counts. */
export const SHORTLIST = 40;
/** The totals of the query's own counts: exact, of the subject, and of the relation. */
export const QUERY_FEATURES: number = 3 * SCALES;
/** How much the chance of a walk counts towards the shortlist, beside the baseline. */
const WALK_MERIT = 0.5;
/** The logit of a slot with no candidate. */
const EMPTY = -50;
/** The most that is kept of what was read for the training queries, which each epoch asks again. */
const MOST_KEPT_BYTES = 2 ** 29;

/** What came before some queries (s, r, ?). Query `q` has the slots from q × `SHORTLIST`. */
export interface EntityPast {
  /** Each slot's entity, or −1. */
  readonly candidates: Int32Array;
  /** `FEATURES` for each slot. */
  readonly features: Int8Array;
  readonly queryFeatures: Matrix;
  /** From (directed relation, age band) to slot. */
  readonly latest: Links;
  /** The logarithm of the counting baseline for each slot, then for all other entities together. */
  readonly baseline: Matrix;
}

/** Finds and describes the likely objects of queries, from the events before them. */
export class EntityHistory {
  readonly words: NameWords;
  readonly bySubject: EventGroups;
  readonly #counts: EntityCounts;
  readonly #near: Neighbourhood;
  readonly #features: CandidateFeatures;
  /** For each entity. Between queries they are 0. */
  readonly #merits: Float64Array;
  readonly #kept = new WeakMap<Queries, EntityPast>();
  #keptBytes = 0;

  constructor(timeline: Timeline, words: NameWords) {
    const { nodeCount } = timeline.graph;
    this.words = words;
    this.#counts = new EntityCounts(timeline);
    this.bySubject = this.#counts.bySubject;
    this.#near = new Neighbourhood(this.#counts, words, nodeCount);
    this.#features = new CandidateFeatures(this.#counts, this.#near, words, nodeCount);
    this.#merits = new Float64Array(nodeCount);
  }

  count(queries: Queries): Scorer {
    return this.#counts.scorer(queries);
  }

  /** As `read`, for queries that will come again. */
  recall(queries: Queries): EntityPast {
    const past = this.#kept.get(queries) ?? this.read(queries);
    if (!this.#kept.has(queries) && this.#keptBytes < MOST_KEPT_BYTES) {
      const { candidates, features, baseline, latest } = past;
      const arrays = [candidates, features, baseline.data, latest.from, latest.to, latest.weights];
      for (const array of arrays) this.#keptBytes += array.byteLength;
      this.#kept.set(queries, past);
    }
    return past;
  }

  read({ snapshot, subjects, givens }: Queries): EntityPast {
    const counts = this.#counts;
    const { length } = subjects;
    const candidates = new Int32Array(length * SHORTLIST).fill(-1);
    const features = new Int8Array(length * SHORTLIST * FEATURES);
    const queryFeatures = createMatrix(length, QUERY_FEATURES);
    const baseline = createMatrix(length, SHORTLIST + 1);
    baseline.data.fill(EMPTY);
    let popular: number[] = [];
    subjects.forEach((subject, row) => {
      const relation = givens[row];
      counts.moveTo(subject, relation, snapshot);
      if (relation !== givens[row - 1]) {
        const { ofRelation } = counts;
        popular = best([...ofRelation.items], SHORTLIST, (o) => ofRelation.count(o, POWER));
      }
      this.#near.moveTo(subject, snapshot);
      const entities = this.#shortlist(subject, popular);
      const firstSlot = row * SHORTLIST;
      const logs = rowOf(baseline, row);
      let rest = counts.baselineTotal;
      entities.forEach((entity, place) => {
        const weight = counts.baselineOf(entity);
        rest -= weight;
        logs[place] = Math.log(weight);
      });
      logs[SHORTLIST] = Math.log(Math.max(rest, 1e-9));
      candidates.set(entities, firstSlot);
      [counts.exact, counts.ofSubject, counts.ofRelation].forEach(({ totals }, part) => {
        queryFeatures.data.set(totals.map(squash), row * QUERY_FEATURES + part * SCALES);
      });
      this.#features.describe({ subject, relation, snapshot, entities, firstSlot }, features);
    });
    return { candidates, features, queryFeatures, baseline, latest: this.#features.takeLatest() };
  }

  #shortlist(subject: number, popular: number[]): number[] {
    const [counts, merits] = [this.#counts, this.#merits];
    const { byPartners, byWords } = this.#near;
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
}
