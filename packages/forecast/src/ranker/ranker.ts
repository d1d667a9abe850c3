import type { Random, State } from '@driftgraph/core';
import { Arena, addRows, clear, pairedDots } from '@driftgraph/kernels/internal';
import { Inputs } from './inputs.ts';
import { type Block, Dense, rectify, rectifyBack } from './layers.ts';
import type { Lists, Shape } from './lists.ts';

/** The widths of the query's layer, and of a candidate's two. */
export interface Widths {
  readonly query: number;
  readonly first: number;
  readonly second: number;
}

/** All that a trained ranker is. The measures standardise the features. */
export interface RankerState extends State {
  readonly widths: Int32Array;
  readonly weights: Float32Array;
  /** One number: how many queries it learnt from. */
  readonly queries: Int32Array;
  readonly queryMeasures: Float32Array;
  readonly candidateMeasures: Float32Array;
}

/** A layer's values for some rows, and their gradient. */
const activations = (arena: Arena, length: number): Block => ({
  values: arena.float32(length),
  gradient: arena.float32(length),
});

function createScratch(state: RankerState, widths: Widths, sizes: number[]) {
  const arena = new Arena();
  const [queries, queryTokens, rows, tokens] = sizes;
  const { query, first, second } = widths;
  return {
    arena,
    sizes,
    queries: new Inputs(arena, state.queryMeasures, queries, queryTokens),
    candidates: new Inputs(arena, state.candidateMeasures, rows, tokens),
    owners: arena.int32(rows),
    zeros: arena.int32(Math.max(rows, queries)),
    query: activations(arena, queries * query),
    shift: activations(arena, queries * first),
    readings: [first, first, second].map((width) => activations(arena, queries * width)),
    layers: [first, first, second].map((width) => activations(arena, rows * width)),
    dots: arena.float32(rows),
    scores: activations(arena, rows),
  };
}

/**
 * A small network that corrects each candidate's log chance. The query's features and tokens make
 * a vector. That shifts the first of the candidate's two layers, and says how to read those layers
 * and the candidate's tokens. The readings start at 0, so an untrained ranker gives the baseline.
 */
export class Ranker implements Disposable {
  /** All weights, one block after another. */
  readonly all: Block;
  readonly #state: RankerState;
  readonly #widths: Widths;
  readonly #arena = new Arena();
  readonly #dense: Record<'query' | 'shift' | 'first' | 'second', Dense>;
  /** For the candidate's tokens, its first layer and its second. */
  readonly #readers: Dense[];
  readonly #tables: Record<'query' | 'candidate', Block>;
  #scratch?: ReturnType<typeof createScratch>;

  /** With `random`, it starts afresh and can learn. */
  constructor(
    shape: Shape,
    state: RankerState,
    { random, threads = 1 }: { random?: Random; threads?: number } = {},
  ) {
    const [query, first, second] = state.widths;
    this.#state = state;
    this.#widths = { query, first, second };
    const layers = [
      [shape.query.features, query],
      [query, first],
      [shape.candidate.features, first],
      [first, second],
      [query, first],
      [query, first],
      [query, second],
    ];
    const lengths = [
      ...layers.map(([inputs, outputs]) => (inputs + 1) * outputs),
      shape.query.tokens * query,
      shape.candidate.tokens * first,
    ];
    const total = lengths.reduce((sum, length) => sum + length);
    const all = {
      values: this.#arena.float32(total),
      gradient: this.#arena.float32(random ? total : 0),
    };
    all.values.set(state.weights);
    let end = 0;
    const blocks = lengths.map((length) => {
      end += length;
      return {
        values: all.values.subarray(end - length, end),
        gradient: all.gradient.subarray(end - length, end),
      };
    });
    const dense = layers.map(
      ([inputs, outputs], at) => new Dense(blocks[at], inputs, outputs, threads),
    );
    this.all = all;
    this.#dense = { query: dense[0], shift: dense[1], first: dense[2], second: dense[3] };
    this.#readers = dense.slice(4);
    this.#tables = { query: blocks[layers.length], candidate: blocks[layers.length + 1] };
    if (random) for (const layer of Object.values(this.#dense)) layer.randomise(random);
  }

  /** Each candidate's log chance, and room for its gradient. They last until the next call. */
  score(lists: Lists): Block {
    const scratch = this.#scratchFor(lists);
    const { queries, candidates, owners, query, shift, readings, layers, dots, scores } = scratch;
    const [embedded, first, second] = layers;
    const [queryCount, rows] = [lists.queries.count, lists.candidates.count];
    const [widths, dense] = [this.#widths, this.#dense];
    queries.load(lists.queries);
    candidates.load(lists.candidates);
    owners.set(lists.owners.subarray(0, rows));

    dense.query.forward(query.values, queries.features, queryCount);
    queries.embed(query.values, this.#tables.query, widths.query);
    rectify(query.values, queryCount * widths.query);
    dense.shift.forward(shift.values, query.values, queryCount);

    clear(embedded.values, 0, rows * widths.first);
    candidates.embed(embedded.values, this.#tables.candidate, widths.first);
    dense.first.forward(first.values, candidates.features, rows);
    addRows(first.values, null, shift.values, owners, rows, widths.first);
    addRows(first.values, null, embedded.values, null, 1, rows * widths.first);
    rectify(first.values, rows * widths.first);
    dense.second.forward(second.values, first.values, rows);
    rectify(second.values, rows * widths.second);

    scores.values.set(lists.priors.subarray(0, rows));
    this.#readers.forEach((reader, at) => {
      const width = layers[at] === second ? widths.second : widths.first;
      reader.forward(readings[at].values, query.values, queryCount);
      pairedDots(dots, layers[at].values, null, readings[at].values, owners, rows, width);
      addRows(scores.values, null, dots, null, 1, rows);
    });
    return scores;
  }

  /** Takes the gradient of the last scores back to `all.gradient`. */
  learn(lists: Lists): void {
    const scratch = this.#scratchFor(lists);
    const { queries, candidates, owners, zeros, query, shift, readings, layers, scores } = scratch;
    const [embedded, first, second] = layers;
    const [queryCount, rows] = [lists.queries.count, lists.candidates.count];
    const [widths, dense] = [this.#widths, this.#dense];
    const backToQuery = (layer: Dense, gradient: Float32Array) => {
      layer.learn(query.values, gradient, queryCount, zeros);
      layer.back(query.gradient, gradient, queryCount);
    };
    clear(query.gradient, 0, queryCount * widths.query);
    this.#readers.forEach((reader, at) => {
      const [layer, reading] = [layers[at], readings[at]];
      const width = layer === second ? widths.second : widths.first;
      clear(layer.gradient, 0, rows * width);
      clear(reading.gradient, 0, queryCount * width);
      addRows(layer.gradient, null, reading.values, owners, rows, width, scores.gradient);
      addRows(reading.gradient, owners, layer.values, null, rows, width, scores.gradient);
      backToQuery(reader, reading.gradient);
    });

    rectifyBack(second.gradient, second.values, rows * widths.second);
    dense.second.learn(first.values, second.gradient, rows, zeros);
    dense.second.back(first.gradient, second.gradient, rows);
    rectifyBack(first.gradient, first.values, rows * widths.first);
    dense.first.learn(candidates.features, first.gradient, rows, zeros);
    addRows(embedded.gradient, null, first.gradient, null, 1, rows * widths.first);
    candidates.learn(embedded.gradient, this.#tables.candidate, widths.first);
    clear(shift.gradient, 0, queryCount * widths.first);
    addRows(shift.gradient, owners, first.gradient, null, rows, widths.first);
    backToQuery(dense.shift, shift.gradient);

    rectifyBack(query.gradient, query.values, queryCount * widths.query);
    dense.query.learn(queries.features, query.gradient, queryCount, zeros);
    queries.learn(query.gradient, this.#tables.query, widths.query);
  }

  [Symbol.dispose](): void {
    this.#scratch?.arena[Symbol.dispose]();
    this.#arena[Symbol.dispose]();
  }

  #scratchFor({ queries, candidates }: Lists): ReturnType<typeof createScratch> {
    const needed = [queries.count, queries.tokenCount, candidates.count, candidates.tokenCount];
    const sizes = this.#scratch?.sizes;
    if (!this.#scratch || needed.some((size, at) => size > (sizes?.[at] ?? 0))) {
      this.#scratch?.arena[Symbol.dispose]();
      const grown = needed.map((size, at) => Math.max(Math.ceil(1.25 * size), sizes?.[at] ?? 1));
      this.#scratch = createScratch(this.#state, this.#widths, grown);
    }
    return this.#scratch;
  }
}
