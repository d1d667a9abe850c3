import { createMatrix, type Matrix, rowOf } from '@driftgraph/core';
import type { Scorer } from '../head.ts';
import { Numbering } from '../numbering.ts';
import { mirrorsOf, type Queries } from '../queries.ts';
import { inverseOf, type Timeline } from '../timeline.ts';
import type { NameWords } from './name-words.ts';
import { decayTable, type EventGroups, groupEvents, halfLife, SCALES, Tally } from './tally.ts';

const HALF_LIVES = [1, 6, 30, 300];
const [FAST, MEDIUM, SLOW] = [0, 2, 3];
/** Keeps a relation possible before its first event. */
const FLOOR = 1e-6;

/** The directed relations of a pair's or an entity's past events. */
export interface Profile {
  readonly relations: readonly number[];
  /** `SCALES` for each of `relations`. Each scale sums to 1. */
  readonly shares: Float64Array;
  readonly totals: Float64Array;
}

/** What came before some queries (s, ?, o). */
export interface RelationPast {
  /** For each query. */
  readonly pairs: Profile[];
  /** For each different entity. `subjects` and `objects` give each query's. */
  readonly entities: Profile[];
  readonly entityNumbers: readonly number[];
  readonly subjects: Int32Array;
  readonly objects: Int32Array;
  /** The row of each query's (o, ?, s). */
  readonly mirrors: Int32Array;
  /** The counting baseline: for each query, a weight for each directed relation. */
  readonly baseline: Matrix;
}

function profileOf(tally: Tally): Profile {
  const relations = tally.items.slice();
  const shares = new Float64Array(SCALES * relations.length);
  for (let at = 0; at < relations.length; at++) {
    for (let scale = 0; scale < SCALES; scale++) {
      shares[SCALES * at + scale] = tally.share(relations[at], scale);
    }
  }
  return { relations, shares, totals: tally.totals.slice() };
}

const countOf = ({ shares, totals }: Profile, at: number, scale: number) =>
  shares[SCALES * at + scale] * totals[scale];

/** Reads the decayed counts of relations before any snapshot. */
export class RelationHistory {
  readonly words: NameWords;
  readonly bySubject: EventGroups;
  readonly #timeline: Timeline;
  readonly #tally: Tally;
  readonly #overalls: Float32Array[] = [];

  constructor(timeline: Timeline, words: NameWords) {
    this.words = words;
    this.#timeline = timeline;
    this.bySubject = groupEvents(timeline, 'subject');
    const weights = decayTable(timeline, HALF_LIVES.map(halfLife));
    this.#tally = new Tally(2 * timeline.relationCount, weights);
  }

  read(queries: Queries): RelationPast {
    const { snapshot, subjects, givens } = queries;
    const mirrors = mirrorsOf(queries);
    const pairs = new Array<Profile>(subjects.length);
    mirrors.forEach((mirror, row) => {
      if (mirror < row) return;
      [pairs[row], pairs[mirror]] = this.#readPair(subjects[row], givens[row], snapshot);
    });
    const numbering = new Numbering();
    const ends = { subjects: numbering.rowsOf(subjects), objects: numbering.rowsOf(givens) };
    const entities = numbering.items.map((entity) =>
      profileOf(this.#tally.read(this.bySubject, 'relations', entity, snapshot)),
    );
    const past = { ...ends, entityNumbers: numbering.items, pairs, entities, mirrors };
    return { ...past, baseline: this.#baseline(past, snapshot) };
  }

  count(queries: Queries): Scorer {
    const { baseline } = this.read(queries);
    return (row) => rowOf(baseline, row);
  }

  /** The pair's profile from each end. Only the end with the shorter history is searched. */
  #readPair(subject: number, object: number, snapshot: number): Profile[] {
    const { objects, relations, snapshots, before } = this.bySubject;
    const [own, other] = [before(subject, snapshot), before(object, snapshot)];
    const swapped = other[1] - other[0] < own[1] - own[0];
    const [from, to] = swapped ? other : own;
    const partner = swapped ? subject : object;
    const tally = this.#tally.clear();
    for (let at = from; at < to; at++) {
      if (objects[at] === partner) tally.add(relations[at], snapshot - snapshots[at]);
    }
    const found = profileOf(tally);
    const inverses = found.relations.map((r) => inverseOf(r, this.#timeline.relationCount));
    const mirrored = { ...found, relations: inverses };
    return swapped ? [mirrored, found] : [found, mirrored];
  }

  /** P(r), which is kept because each epoch asks for it again. */
  #overall(snapshot: number): Float32Array {
    const { relations, relationCount } = this.#timeline;
    if (!this.#overalls[snapshot]) {
      const tally = this.#tally.readAll(this.#timeline, relations, snapshot);
      const shares = new Float32Array(2 * relationCount);
      this.#overalls[snapshot] = shares.map((_, relation) => tally.share(relation, SLOW) + FLOOR);
    }
    return this.#overalls[snapshot];
  }

  /**
   * The pair's slow counts, 8 × its fast ones and 0.1 × its reverse's, plus 1.5 P(r | s), P(r | o),
   * P(r) and half of the normalised P(r | s) P(r | o) / P(r).
   */
  #baseline(past: Omit<RelationPast, 'baseline'>, snapshot: number): Matrix {
    const { relationCount } = this.#timeline;
    const overall = this.#overall(snapshot);
    const baseline = createMatrix(past.pairs.length, overall.length);
    const ofObject = new Float64Array(overall.length);
    for (let row = 0; row < baseline.rows; row++) {
      const scores = rowOf(baseline, row);
      const pair = past.pairs[row];
      const subject = past.entities[past.subjects[row]];
      const object = past.entities[past.objects[row]];
      scores.set(overall);
      ofObject.fill(0);
      for (let at = 0; at < object.relations.length; at++) {
        const relation = inverseOf(object.relations[at], relationCount);
        ofObject[relation] = object.shares[SCALES * at + SLOW];
        scores[relation] += ofObject[relation];
      }
      let joint = 0;
      for (let at = 0; at < subject.relations.length; at++) {
        const relation = subject.relations[at];
        joint += (subject.shares[SCALES * at + SLOW] * ofObject[relation]) / overall[relation];
      }
      for (let at = 0; at < subject.relations.length; at++) {
        const relation = subject.relations[at];
        const lift = ofObject[relation] / (overall[relation] * joint || 1);
        scores[relation] += subject.shares[SCALES * at + SLOW] * (1.5 + 0.5 * lift);
      }
      for (let at = 0; at < pair.relations.length; at++) {
        const relation = pair.relations[at];
        scores[relation] += countOf(pair, at, SLOW) + 8 * countOf(pair, at, FAST);
        scores[inverseOf(relation, relationCount)] += 0.1 * countOf(pair, at, MEDIUM);
      }
    }
    return baseline;
  }
}
