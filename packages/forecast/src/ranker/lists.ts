import { withRoom } from '../with-room.ts';

const [asFloat, asBits] = ((buffer) => [new Float32Array(buffer), new Int32Array(buffer)])(
  new ArrayBuffer(4),
);
const BITS_OF_ONE = 0x3f800000;
const MOST_CODE = 127;

/** About 6 log₂(1 + x), up to 127, read off the bits of a float: `Math.log` would dominate a run. */
function magnitudeOf(x: number): number {
  asFloat[0] = 1 + x;
  return Math.min((((asBits[0] - BITS_OF_ONE) >> 8) * 6) >> 15, MOST_CODE);
}

/** The sizes of the two kinds of row that a ranker reads. */
export interface Shape {
  readonly query: RowShape;
  readonly candidate: RowShape;
}

export interface RowShape {
  readonly features: number;
  /** How many different tokens there are. */
  readonly tokens: number;
}

/** Rows of features, a byte each, and of weighted tokens such as a relation or a word. */
export class Rows {
  count = 0;
  features: Int8Array;
  tokenCount = 0;
  /** For each token: its number and its row, then its weight. */
  tokens: Int32Array = new Int32Array(16);
  tokenRows: Int32Array = new Int32Array(16);
  tokenWeights: Float32Array = new Float32Array(16);
  readonly #width: number;
  #at = 0;

  constructor({ features }: RowShape, room: number) {
    this.#width = features;
    this.features = new Int8Array(features * room);
  }

  clear(): void {
    this.features.fill(0, 0, this.count * this.#width);
    this.count = this.tokenCount = 0;
  }

  /** Starts a row of zeros, which the calls below fill from the left. */
  begin(): this {
    this.#at = this.count++ * this.#width;
    if (this.#at + this.#width > this.features.length)
      this.features = withRoom(this.features, this.#at + this.#width);
    return this;
  }

  skip(count: number): void {
    this.#at += count;
  }

  flag(value: boolean): void {
    this.features[this.#at++] = value ? 1 : 0;
  }

  /** A value of at least 0, on a scale that is logarithmic from 1 on. */
  magnitude(value: number): void {
    this.features[this.#at++] = magnitudeOf(value);
  }

  /** As `magnitude`, but reversed, so that 0 stands for "never". */
  recency(age: number): void {
    this.features[this.#at++] = MOST_CODE - magnitudeOf(age);
  }

  token(token: number, weight: number): void {
    const at = this.tokenCount++;
    if (at === this.tokens.length) {
      this.tokens = withRoom(this.tokens, at + 1);
      this.tokenRows = withRoom(this.tokenRows, at + 1);
      this.tokenWeights = withRoom(this.tokenWeights, at + 1);
    }
    this.tokens[at] = token;
    this.tokenRows[at] = this.count - 1;
    this.tokenWeights[at] = weight;
  }
}

/** Queries, each with a list of candidates: what a ranker scores, or learns from. */
export class Lists {
  readonly queries: Rows;
  readonly candidates: Rows;
  /** For each candidate: its query, and the log of the chance that the ranker corrects. */
  owners: Int32Array;
  priors: Float32Array;
  /** For each candidate: how many it stands for, and how many times it is the answer. */
  weights: Float32Array;
  answers: Float32Array;

  constructor(shape: Shape, room = 64) {
    this.queries = new Rows(shape.query, 8);
    this.candidates = new Rows(shape.candidate, room);
    this.owners = new Int32Array(room);
    [this.priors, this.weights, this.answers] = [0, 1, 2].map(() => new Float32Array(room));
  }

  clear(): this {
    this.queries.clear();
    this.candidates.clear();
    return this;
  }

  /** Starts the row of a candidate of the latest query. */
  addCandidate(chance: number, weight = 1, answers = 0): Rows {
    const row = this.candidates.count;
    if (row === this.owners.length) {
      this.owners = withRoom(this.owners, row + 1);
      this.priors = withRoom(this.priors, row + 1);
      this.weights = withRoom(this.weights, row + 1);
      this.answers = withRoom(this.answers, row + 1);
    }
    this.owners[row] = this.queries.count - 1;
    this.priors[row] = Math.log(chance);
    this.weights[row] = weight;
    this.answers[row] = answers;
    return this.candidates.begin();
  }

  /** Calls `use` with the rows of each query's candidates, the second one exclusive. */
  forEach(use: (from: number, to: number) => void): void {
    const { owners, candidates } = this;
    for (let from = 0, to = 0; from < candidates.count; from = to) {
      while (to < candidates.count && owners[to] === owners[from]) to++;
      use(from, to);
    }
  }
}
