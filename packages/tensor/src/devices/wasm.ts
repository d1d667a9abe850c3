import {
  adamStep,
  allocate,
  mapArrays,
  multiply,
  type Operation,
  release,
  resolveThreads,
  scatterRows,
} from '@driftgraph/kernels';
import type * as tf from '@tensorflow/tfjs-core';
import {
  type AdamArrays,
  type AdamStep,
  ArrayBackend,
  type ProductOf,
  type Scatter,
  type Stored,
  type Values,
  type View,
} from '../arrays/backend.ts';

/** The name under which TensorFlow.js knows this backend. */
export const WASM = 'driftgraph';

/** An idle moment shrinks by 0.9 a step, so it stays normal for this long after a flush. */
const STEPS_BETWEEN_FLUSHES = 100;

/** Keeps tensors in the kernels' memory, where plain JavaScript also reaches them without a copy. */
export class WasmBackend extends ArrayBackend<Float32Array> {
  readonly movesIntegers = true;
  threads: number = resolveThreads();

  map(
    operation: Operation,
    shape: readonly number[],
    out: View<Float32Array>,
    operands: readonly (View<Float32Array> | number)[],
    add: boolean,
  ): void {
    mapArrays(operation, shape, out, operands, { add, threads: this.threads });
  }

  multiply(
    out: Float32Array,
    left: Float32Array,
    right: Float32Array,
    product: ProductOf<Float32Array>,
  ): void {
    multiply(out, left, right, { ...product, threads: this.threads });
  }

  scatter(out: Float32Array, table: Float32Array, scatter: Scatter<Float32Array>): void {
    const sums = Boolean(scatter.to ?? scatter.weights);
    if (sums && !scatter.add) this.#update(out, 'copy', 0);
    scatterRows(out, table, { ...scatter, add: scatter.add || sums, threads: this.threads });
  }

  adam({ gradients, scale, ...state }: AdamArrays<Float32Array>, step: AdamStep): void {
    if (scale && scale[0] !== 1) this.#update(gradients, 'multiply', scale[0]);
    adamStep(state, gradients, { ...step, threads: this.threads });
    if (step.step % STEPS_BETWEEN_FLUSHES > 0) return;
    // Adding and taking away rounds tiny moments to 0: subnormal numbers are slow on many processors.
    for (const moments of [state.means, state.squares]) {
      for (const shift of [1e-22, -1e-22]) this.#update(moments, 'add', shift);
    }
  }

  floats({ dataId }: tf.TensorInfo): Float32Array {
    return this.data.get(dataId).values as Float32Array;
  }

  protected store(size: number, dtype: tf.DataType, given?: Values): Stored {
    const values =
      dtype === 'int32' ? allocate(Int32Array, size, false) : allocate(Float32Array, size, false);
    if (given) values.set(given as Float32Array);
    return { values, dtype, refCount: 1 };
  }

  protected free({ values }: Stored): void {
    release(values as Float32Array);
  }

  /** data = operation(number, data) */
  #update(data: Float32Array, operation: Operation, number: number): void {
    const all = { data, offset: 0, steps: [1] };
    this.map(operation, [data.length], all, [number, all], false);
  }
}

export const wasm: WasmBackend = new WasmBackend();
