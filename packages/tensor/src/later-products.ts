import { finishDeferred } from '@driftgraph/kernels';
import * as tf from '@tensorflow/tfjs-core';
import { product } from './arrays/arrays.ts';
import type { Factors } from './factors.ts';
import { hasPrimitives } from './primitives.ts';
import { stopGradient } from './tape.ts';

/** Each gets an output of its own, and adding that to a sum would outweigh a shorter product. */
const LEAST_ROWS = 128;

/**
 * The gradients of weights, which nothing reads until the pass ends. Threads work on them while
 * they would else wait for the tape, or for each other.
 */
export class LaterProducts {
  readonly #terms: [variable: tf.Tensor, term: tf.Tensor][] = [];
  /** Sharing the factors' memory keeps it from being freed or summed into. */
  readonly #held: tf.Tensor[] = [];

  /** Says whether it took the product on. That depends on shapes alone, so the sums' order does too. */
  offer(variable: tf.Tensor, [a, b, options]: Factors): boolean {
    if (!hasPrimitives() || a.shape[0] < LEAST_ROWS) return false;
    const term = product(a, b, { ...options, deferred: true });
    this.#terms.push([variable, term]);
    for (const x of [stopGradient(a), stopGradient(b), term]) this.#held.push(tf.keep(x));
    return true;
  }

  /** Waits for the products, and hands each over in the order of the offers. */
  finish(take: (variable: tf.Tensor, term: tf.Tensor) => void): void {
    finishDeferred();
    for (const [variable, term] of this.#terms) {
      take(variable, term);
      term.dispose();
    }
  }

  dispose(): void {
    finishDeferred();
    tf.dispose(this.#held);
  }
}
