import { SCALES } from './forgetting.ts';
import type { History } from './history.ts';
import { createCounts } from './tally.ts';

/** A role's share at each scale, its entity's share at each scale, then even shares of the seen and the unseen. */
const PARTS = 2 * SCALES + 2;
const ROUNDS = 30;
/** Keeps each part in the mixture, so that nothing is impossible. */
const LEAST_WEIGHT = 1e-4;

/**
 * Who acts next, and how: P(s, r), as a mixture of shares of the past. It sums to 1 over the forward
 * relations, and again over the inverse ones.
 */
export class Activity {
  readonly #history: History;
  readonly #weights: ArrayLike<number>;
  readonly #all = createCounts();
  readonly #counts = createCounts();
  readonly #parts = new Float64Array(PARTS);

  /** `weights` come from `fitActivity`. */
  constructor(history: History, weights: ArrayLike<number> = []) {
    this.#history = history;
    this.#weights = weights;
  }

  of(subject: number, relation: number): number {
    return this.#mix(this.partsOf(subject, relation));
  }

  /** P(r): the sum over all subjects. */
  ofRelation(relation: number): number {
    const parts = this.#parts.fill(this.#lastingShare(relation));
    const { tallies, step } = this.#history;
    const counts = tallies.relations.read(relation, step, this.#counts);
    for (let k = 0; k < SCALES; k++) parts[k] = counts[k] / this.#all[k];
    return this.#mix(parts);
  }

  /** What each part of the mixture gives. The values last until the next call. */
  partsOf(subject: number, relation: number): Float64Array {
    const history = this.#history;
    const { tallies, roles, step } = history;
    const [parts, all, counts] = [this.#parts, this.#all, this.#counts];
    const share = this.#lastingShare(relation);
    const inverse = history.inverseOf(relation);
    tallies.roles.read(roles.find(subject, relation), step, counts);
    for (let k = 0; k < SCALES; k++) parts[k] = counts[k] / all[k];
    const isSeen = history.canBeObject(subject, inverse);
    tallies.entities.read(isSeen ? subject : -1, step, counts);
    const ends = history.survey.twoSided ? 1 : 2;
    for (let k = 0; k < SCALES; k++) parts[SCALES + k] = (share * counts[k]) / (ends * all[k]);
    parts[PARTS - 2] = isSeen ? share / history.objectsFor(inverse).length : 0;
    parts[PARTS - 1] = isSeen ? 0 : share / history.unseenFor(inverse);
    return parts;
  }

  /** The relation's smoothed share at the longest half-life. It leaves all events' counts in `#all`. */
  #lastingShare(relation: number): number {
    const { tallies, step, relationCount } = this.#history;
    const all = tallies.all.read(0, step, this.#all);
    for (let k = 0; k < SCALES; k++) all[k] ||= 1;
    const counts = tallies.relations.read(relation, step, this.#counts);
    return (counts[SCALES - 1] + 1 / relationCount) / (all[SCALES - 1] + 1);
  }

  #mix(parts: Float64Array): number {
    let sum = 0;
    for (let part = 0; part < PARTS; part++) sum += this.#weights[part] * parts[part];
    return sum;
  }
}

/** The mixture's likeliest weights, by expectation-maximisation on the `partsOf` some events. */
export function fitActivity(samples: readonly Float64Array[]): Float32Array {
  let weights = new Float32Array(PARTS).fill(1 / PARTS);
  for (let round = 0; round < ROUNDS; round++) {
    const claims = new Float64Array(PARTS).fill(1 / PARTS + LEAST_WEIGHT * samples.length);
    for (const parts of samples) {
      let total = 0;
      for (let part = 0; part < PARTS; part++) total += weights[part] * parts[part];
      for (let part = 0; part < PARTS; part++)
        claims[part] += (weights[part] * parts[part]) / total;
    }
    const sum = claims.reduce((a, b) => a + b);
    weights = Float32Array.from(claims, (claim) => claim / sum);
  }
  return weights;
}
