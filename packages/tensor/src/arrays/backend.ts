import {
  adamStep,
  allocate,
  mapArrays,
  multiply,
  type Operation,
  type Product,
  release,
  resolveThreads,
  scatterRows,
} from '@driftgraph/kernels';
import { MathBackendCPU } from '@tensorflow/tfjs-backend-cpu';
import * as tf from '@tensorflow/tfjs-core';
import { FieldMap } from './field-map.ts';

export type Values = tf.backend_util.BackendValues;

/** An array as one of many dimensions. A step of 0 repeats a value along that axis. */
export interface View {
  readonly data: Float32Array;
  readonly offset: number;
  readonly steps: readonly number[];
}

export type ProductOf = Omit<Product, 'threads'>;

/** out[to[i]] += weights[i] × table[from[i]]. A missing list stands for 0, 1, 2, … */
export interface Scatter {
  readonly from: Int32Array | null;
  /** Rows with a negative one are dropped. */
  readonly to: Int32Array | null;
  readonly weights?: Float32Array;
  readonly count: number;
  readonly width: number;
  /** Adds to what `out` holds, instead of replacing that. */
  readonly add: boolean;
}

export interface AdamArrays {
  readonly values: Float32Array;
  readonly means: Float32Array;
  readonly squares: Float32Array;
  /** May be overwritten. */
  readonly gradients: Float32Array;
  /** One number, by which the gradients are multiplied first. */
  readonly scale?: Float32Array;
}

export interface AdamStep {
  readonly learningRate: number;
  readonly weightDecay: number;
  /** Counts from 1. */
  readonly step: number;
}

/** An idle moment shrinks by 0.9 a step, so it stays normal for this long after a flush. */
const STEPS_BETWEEN_FLUSHES = 100;

export const isReal = (dtype: tf.DataType): boolean => dtype !== 'string' && dtype !== 'complex64';

/**
 * A TensorFlow.js backend of four primitives over the kernels' memory. A value takes four bytes: booleans
 * are the floats 0 and 1. The `cpu` backend's plain JavaScript kernels do what the primitives cannot.
 */
export class ArrayBackend extends MathBackendCPU {
  threads: number = resolveThreads();

  constructor() {
    super();
    Object.assign(this.data, { data: new FieldMap() });
  }

  /** out = operation(a, b, c) at each place in `shape`, summed along axes where out's step is 0. */
  map(
    operation: Operation,
    shape: readonly number[],
    out: View,
    operands: readonly (View | number)[],
    add: boolean,
  ): void {
    mapArrays(operation, shape, out, operands, { add, threads: this.threads });
  }

  multiply(out: Float32Array, left: Float32Array, right: Float32Array, product: ProductOf): void {
    multiply(out, left, right, { threads: this.threads, ...product });
  }

  scatter(out: Float32Array, table: Float32Array, scatter: Scatter): void {
    const sums = Boolean(scatter.to ?? scatter.weights);
    if (sums && !scatter.add) this.#update(out, 'copy', 0);
    scatterRows(out, table, { threads: this.threads, ...scatter, add: scatter.add || sums });
  }

  adam({ gradients, scale, ...state }: AdamArrays, step: AdamStep): void {
    if (scale && scale[0] !== 1) this.#update(gradients, 'multiply', scale[0]);
    adamStep(state, gradients, { threads: this.threads, ...step });
    if (step.step % STEPS_BETWEEN_FLUSHES > 0) return;
    // Adding and taking away rounds tiny moments to 0: subnormal numbers are slow on many processors.
    for (const moments of [state.means, state.squares]) {
      for (const shift of [1e-22, -1e-22]) this.#update(moments, 'add', shift);
    }
  }

  /** A tensor's own memory. */
  floats({ dataId }: tf.TensorInfo): Float32Array {
    return this.data.get(dataId).values as Float32Array;
  }

  /** What `data` is to hold for a new tensor. Without values, they are yet to be written. */
  #store(size: number, dtype: tf.DataType, given?: Values): Stored {
    const values =
      dtype === 'int32' ? allocate(Int32Array, size, false) : allocate(Float32Array, size, false);
    if (given) values.set(given as Float32Array);
    return { values, dtype, refCount: 1 };
  }

  /** data = operation(number, data) */
  #update(data: Float32Array, operation: Operation, number: number): void {
    const all = { data, offset: 0, steps: [1] };
    this.map(operation, [data.length], all, [number, all], false);
  }

  blank(shape: number[], dtype: tf.DataType = 'float32'): tf.Tensor {
    const dataId = {};
    this.data.set(dataId, this.#store(tf.util.sizeFromShape(shape), dtype));
    return tf.engine().makeTensorFromTensorInfo({ dataId, shape, dtype }, this);
  }

  integers({ dataId }: tf.TensorInfo): Int32Array {
    return this.data.get(dataId).values as Int32Array;
  }

  override write(values: Values, shape: number[], dtype: tf.DataType): object {
    const dataId = {};
    this.move(dataId, values, shape, dtype, 1);
    return dataId;
  }

  override move(
    dataId: object,
    values: Values,
    shape: number[],
    dtype: tf.DataType,
    refCount: number,
  ): void {
    const size = tf.util.sizeFromShape(shape);
    const stored = isReal(dtype) ? this.#store(size, dtype, values) : { values, dtype, refCount };
    stored.refCount = refCount;
    this.data.set(dataId, stored);
  }

  /** A copy, since the memory is used again once the tensor is disposed of. */
  override readSync(dataId: object): Values {
    const { values, dtype } = this.data.get(dataId);
    if (dtype === 'bool') return new Uint8Array(values as Float32Array);
    return isReal(dtype) ? (values as Float32Array).slice() : super.readSync(dataId);
  }

  override disposeData(dataId: object, force = false): boolean {
    if (!this.data.has(dataId)) return true;
    const stored = this.data.get(dataId);
    if (!isReal(stored.dtype)) return super.disposeData(dataId, force);
    if (--stored.refCount > 0 && !force) return false;
    release(stored.values as Float32Array);
    return this.data.delete(dataId);
  }
}

type Stored = ReturnType<MathBackendCPU['data']['get']>;

/** The backend in use, where that is known to be one of ours. */
export const backend = (): ArrayBackend => tf.backend() as ArrayBackend;
