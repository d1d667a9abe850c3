import { createMatrix, type Matrix, rowOf } from '@driftgraph/core';
import type { Scorer } from '../head.ts';
import { Numbering } from '../numbering.ts';
import type { Queries } from '../queries.ts';
import { inverseOf, type Timeline } from '../timeline.ts';
import { decayTable, type EventGroups, groupEvents, halfLife, SCALES, Tally } from './tally.ts';

const HALF_LIVES = [1, 6, 30, 300];
const [FAST, MEDIUM, SLOW] = [0, 2, 3];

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
  readonly subjects: Int32Array;
  readonly objects: Int32Array;
  /** The row of each query's (o, ?, s). */
  readonly mirrors: Int32Array;
  /** The counting baseline: for each query, the chance of each directed relation. */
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

/** Reads the decayed counts of relations before any snapshot. */
export class RelationHistory {
  readonly #timeline: Timeline;
  readonly #bySubject: EventGroups;
  readonly #tally: Tally;

  constructor(timeline: Timeline) {
    this.#timeline = timeline;
    this.#bySubject = groupEvents(timeline, 'subject');
    const weights = decayTable(timeline, HALF_LIVES.map(halfLife));
    this.#tally = new Tally(2 * timeline.relationCount, weights);
  }

  read({ snapshot, subjects, givens }: Queries): RelationPast {
    const { nodeCount } = this.#timeline.graph;
    const rows = new Map(Array.from(subjects, (s, row) => [s * nodeCount + givens[row], row]));
    const mirrors = givens.map((o, row) => rows.get(o * nodeCount + subjects[row]) as number);
    const pairs = new Array<Profile>(subjects.length);
    mirrors.forEach((mirror, row) => {
      if (mirror < row) return;
      [pairs[row], pairs[mirror]] = this.#readPair(subjects[row], givens[row], snapshot);
    });
    const numbering = new Numbering();
    const ends = { subjects: numbering.rowsOf(subjects), objects: numbering.rowsOf(givens) };
    const entities = numbering.items.map((entity) =>
      profileOf(this.#tally.read(this.#bySubject, 'relations', entity, snapshot)),
    );
    const past = { ...ends, pairs, entities, mirrors };
    return { ...past, baseline: this.#baseline(past, snapshot) };
  }

  count(queries: Queries): Scorer {
    const { baseline } = this.read(queries);
    return (row) => rowOf(baseline, row);
  }

  /** The pair's profile from each end. Only the end with the shorter history is searched. */
  #readPair(subject: number, object: number, snapshot: number): Profile[] {
    const { objects, relations, snapshots, before } = this.#bySubject;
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

  #baseline(past: Omit<RelationPast, 'baseline'>, snapshot: number): Matrix {
    const { relations, relationCount } = this.#timeline;
    const directed = 2 * relationCount;
    const tally = this.#tally.readAll(this.#timeline, relations, snapshot);
    const overall = Float32Array.from({ length: directed }, (_, r) => tally.share(r, SLOW) + 1e-6);
    const baseline = createMatrix(past.pairs.length, directed);
    const ofObject = new Float64Array(directed);
    past.pairs.forEach((pair, row) => {
      const scores = rowOf(baseline, row);
      scores.set(overall);
      const [subject, object] = [past.subjects, past.objects].map((end) => past.entities[end[row]]);
      ofObject.fill(0);
      object.relations.forEach((own, at) => {
        const relation = inverseOf(own, relationCount);
        ofObject[relation] = object.shares[SCALES * at + SLOW];
        scores[relation] += ofObject[relation];
      });
      const joint = (r: number, at: number) =>
        (subject.shares[SCALES * at + SLOW] * ofObject[r]) / overall[r];
      const jointTotal = subject.relations.reduce((sum, r, at) => sum + joint(r, at), 0) || 1;
      subject.relations.forEach((r, at) => {
        scores[r] += 1.5 * subject.shares[SCALES * at + SLOW] + (0.5 * joint(r, at)) / jointTotal;
      });
      pair.relations.forEach((r, at) => {
        const count = (scale: number) => pair.shares[SCALES * at + scale] * pair.totals[scale];
        scores[r] += count(SLOW) + 8 * count(FAST);
        scores[inverseOf(r, relationCount)] += 0.1 * count(MEDIUM);
      });
      let total = 0;
      for (let r = 0; r < directed; r++) total += scores[r];
      for (let r = 0; r < directed; r++) scores[r] /= total;
    });
    return baseline;
  }
}
