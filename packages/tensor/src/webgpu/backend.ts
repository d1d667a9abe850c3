import type { Operation } from '@driftgraph/kernels';
import type * as tf from '@tensorflow/tfjs-core';
import {
  type AdamArrays,
  type AdamStep,
  ArrayBackend,
  type ProductOf,
  type Scatter,
  type Values,
  type View,
} from '../arrays/backend.ts';
import { adam } from './adam.ts';
import { map } from './map.ts';
import type { Block } from './memory.ts';
import { multiply } from './multiply.ts';
import type { Queue } from './queue.ts';
import { scatter } from './scatter.ts';

/** A tensor's values, which move to the GPU or back when they are first needed there. */
class GpuArray {
  refCount = 1;
  readonly size: number;
  readonly dtype: tf.DataType;
  readonly #queue: Queue;
  #values?: Values;
  #block?: Block;

  constructor(queue: Queue, size: number, dtype: tf.DataType, values?: Values) {
    this.#queue = queue;
    this.size = size;
    this.dtype = dtype;
    this.#values = values;
  }

  get values(): Values {
    this.#values ??= new Float32Array(this.#queue.download(this.toRead(), this.size));
    return this.#values;
  }

  /** A single value that the CPU knows travels with the call. */
  get number(): number | undefined {
    return this.size === 1 ? (this.#values?.[0] as number) : undefined;
  }

  toRead(): Block {
    if (this.#block) return this.#block;
    const given = this.#values as Float32Array | Uint8Array | undefined;
    this.#block = given
      ? this.#queue.upload(given instanceof Float32Array ? given : new Float32Array(given))
      : this.#queue.memory.allocate(this.size);
    // Whoever gave the values may fill that array again.
    this.#values = undefined;
    return this.#block;
  }

  toWrite(): Block {
    const block = this.toRead();
    this.#values = undefined;
    return block;
  }

  free(): void {
    if (this.#block) this.#queue.memory.release(this.#block);
  }
}

/** Keeps floats and booleans on the GPU. Integers, which are row numbers, stay on the CPU. */
export class WebGpuBackend extends ArrayBackend<GpuArray> {
  readonly movesIntegers = false;
  readonly #queue: Queue;

  constructor(queue: Queue) {
    super();
    this.#queue = queue;
  }

  map(
    operation: Operation,
    shape: readonly number[],
    out: View<GpuArray>,
    operands: readonly (View<GpuArray> | number)[],
    add: boolean,
  ): void {
    const views = operands.map((x) =>
      typeof x === 'number' ? x : (x.data.number ?? { ...x, data: x.data.toRead() }),
    );
    map(this.#queue, operation, shape, { ...out, data: out.data.toWrite() }, views, add);
  }

  multiply(out: GpuArray, left: GpuArray, right: GpuArray, product: ProductOf<GpuArray>): void {
    const bias = product.bias?.toRead();
    multiply(this.#queue, out.toWrite(), left.toRead(), right.toRead(), { ...product, bias });
  }

  scatter(out: GpuArray, table: GpuArray, entries: Scatter<GpuArray>): void {
    const weights = entries.weights?.toRead();
    scatter(this.#queue, out.toWrite(), out.size, table.toRead(), { ...entries, weights });
  }

  adam({ values, means, squares, gradients, scale }: AdamArrays<GpuArray>, step: AdamStep): void {
    const state = { values: values.toWrite(), means: means.toWrite(), squares: squares.toWrite() };
    const given = { gradients: gradients.toRead(), scale: scale?.toRead() };
    adam(this.#queue, { ...state, ...given }, values.size, step);
  }

  floats({ dataId }: tf.TensorInfo): GpuArray {
    return this.data.get(dataId) as GpuArray;
  }

  protected store(size: number, dtype: tf.DataType, values?: Values): GpuArray {
    return new GpuArray(this.#queue, size, dtype, values);
  }

  protected free(array: GpuArray): void {
    array.free();
  }
}
