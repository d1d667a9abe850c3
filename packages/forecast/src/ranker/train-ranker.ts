import { type Progress, Random } from '@driftgraph/core';
import { Arena, adamRows, addRows, fastExp } from '@driftgraph/kernels/internal';
import { measureFeatures } from './inputs.ts';
import type { Block } from './layers.ts';
import type { Lists, Shape } from './lists.ts';
import { Ranker, type RankerState, type Widths } from './ranker.ts';

export interface Recipe {
  readonly widths: Widths;
  readonly epochs: number;
  readonly learningRate: number;
  /** Decoupled weight decay, which did better than dropout. */
  readonly decay: number;
  /** The weight of a loss that makes the chances sum to 1, so that one can be read alone. */
  readonly normalising: number;
}

export interface Epoch {
  /** The mean over its steps. */
  readonly loss: number;
  /** Filtered, on a sample of the validation queries. An answer outside the shortlist counts 0. */
  readonly validMrr: number;
  /** Of training, without validation. */
  readonly seconds: number;
}

export interface TrainedRanker {
  readonly state: RankerState;
  readonly epochs: Epoch[];
  /** From 1. It is 0 if none beat the baseline on validation, which the ranker then gives. */
  readonly bestEpoch: number;
}

export interface Examples {
  readonly shape: Shape;
  /** A batch for each step. */
  readonly training: readonly Lists[];
  readonly validation: readonly Lists[];
}

const WARM_UP_SHARE = 0.03;

/** The log of the summed chances of all that rows `from` to `to` − 1 stand for. */
export function logTotal(
  { weights }: Lists,
  scores: Float32Array,
  from: number,
  to: number,
): number {
  let greatest = -Infinity;
  for (let row = from; row < to; row++) greatest = Math.max(greatest, scores[row]);
  let sum = 0;
  for (let row = from; row < to; row++) sum += weights[row] * fastExp(scores[row] - greatest);
  return greatest + Math.log(sum);
}

/** The answers' mean cross-entropy under a sampled softmax. It sets the scores' gradient. */
export function listLoss(lists: Lists, { values, gradient }: Block, normalising: number): number {
  const { answers, weights, candidates } = lists;
  let [loss, total] = [0, 0];
  for (let row = 0; row < candidates.count; row++) total += answers[row];
  lists.forEach((from, to) => {
    const log = logTotal(lists, values, from, to);
    let count = 0;
    for (let row = from; row < to; row++) count += answers[row];
    const pull = count * (1 + 2 * normalising * log);
    loss += count * normalising * log ** 2;
    for (let row = from; row < to; row++) {
      loss += answers[row] * (log - values[row]);
      gradient[row] = (pull * weights[row] * fastExp(values[row] - log) - answers[row]) / total;
    }
  });
  return loss / total;
}

/** The answers' mean reciprocal rank in their lists, filtered. One that is not listed adds 0. */
export function listMrr(ranker: Ranker, batches: readonly Lists[]): number {
  let [sum, count] = [0, 0];
  for (const lists of batches) {
    const { values } = ranker.score(lists);
    const { answers, weights } = lists;
    lists.forEach((from, to) => {
      for (let own = from; own < to; own++) {
        if (answers[own] === 0) continue;
        let rank = 1;
        for (let row = from; row < to; row++) {
          if (answers[row] === 0 && values[row] >= values[own]) rank += weights[row];
        }
        sum += answers[own] / (rank + (weights[own] - 1) / 2);
        count += answers[own];
      }
    });
  }
  return sum / count;
}

/** Trains with Adam at a falling rate. With validation examples, it keeps the best epoch. */
export async function trainRanker(
  { shape, training, validation }: Examples,
  recipe: Recipe,
  { seed, threads }: { seed: number; threads?: number },
  pace: (progress: Progress) => Promise<void>,
): Promise<TrainedRanker> {
  const { query, first, second } = recipe.widths;
  const random = new Random(seed);
  const blank = {
    widths: Int32Array.of(query, first, second),
    weights: new Float32Array(0),
    queries: Int32Array.of(training.reduce((sum, { queries }) => sum + queries.count, 0)),
    queryMeasures: measureFeatures(
      training.map((lists) => lists.queries),
      shape.query.features,
    ),
    candidateMeasures: measureFeatures(
      training.map((lists) => lists.candidates),
      shape.candidate.features,
    ),
  };
  using arena = new Arena();
  using ranker = new Ranker(shape, blank, { random, threads });
  const { values, gradient } = ranker.all;
  const adam = {
    values,
    means: arena.float32(values.length),
    squares: arena.float32(values.length),
  };
  const validate = () => (validation.length > 0 ? listMrr(ranker, validation) : 0);
  const [epochs, total]: [Epoch[], number] = [[], training.length];
  let best = { epoch: 0, mrr: validate(), weights: Float32Array.from(values) };

  for (let epoch = 1, step = 0; epoch <= recipe.epochs; epoch++) {
    const began = performance.now();
    let [loss, done] = [0, 0];
    for (const lists of random.shuffle(training.slice())) {
      loss += listLoss(lists, ranker.score(lists), recipe.normalising);
      if (!Number.isFinite(loss)) throw new Error('Training diverged. Use a lower learning rate.');
      ranker.learn(lists);
      const share = ++step / (recipe.epochs * total + 1);
      const rate = recipe.learningRate * Math.min(share / WARM_UP_SHARE, 1 - share);
      addRows(values, null, values, null, 1, values.length, -rate * recipe.decay);
      // Without some gradient, a rare token's running mean would sink to slow, subnormal numbers.
      addRows(gradient, null, values, null, 1, values.length, 1e-12);
      adamRows(adam, null, gradient, null, 1, values.length, rate, step);
      await pace({ phase: 'training', epoch, done: ++done, total, loss: loss / done });
    }
    const seconds = (performance.now() - began) / 1000;
    const mrr = validate();
    epochs.push({ loss: loss / total, validMrr: mrr, seconds });
    // The rate falls, so of equal epochs the later one has the truer chances.
    if (mrr >= best.mrr) best = { epoch, mrr, weights: Float32Array.from(values) };
  }
  return { state: { ...blank, weights: best.weights }, epochs, bestEpoch: best.epoch };
}
