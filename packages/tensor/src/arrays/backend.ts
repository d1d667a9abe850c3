import type { Operation, Product } from '@driftgraph/kernels';
import { MathBackendCPU } from '@tensorflow/tfjs-backend-cpu';
import * as tf from '@tensorflow/tfjs-core';

export type Values = tf.backend_util.BackendValues;

/** An array as one of many dimensions. A step of 0 repeats a value along that axis. */
export interface View<Data = unknown> {
  readonly data: Data;
  readonly offset: number;
  readonly steps: readonly number[];
}

export type ProductOf<Data> = Omit<Product, 'bias' | 'threads'> & { readonly bias?: Data };

/** out[to[i]] += weights[i] × table[from[i]]. A missing list stands for 0, 1, 2, … */
export interface Scatter<Data> {
  readonly from: Int32Array | null;
  /** Rows with a negative one are dropped. */
  readonly to: Int32Array | null;
  readonly weights?: Data;
  readonly count: number;
  readonly width: number;
  /** Adds to what `out` holds, instead of replacing that. */
  readonly add: boolean;
}

export interface AdamArrays<Data> {
  readonly values: Data;
  readonly means: Data;
  readonly squares: Data;
  /** May be overwritten. */
  readonly gradients: Data;
  /** One number, by which the gradients are multiplied first. */
  readonly scale?: Data;
}

export interface AdamStep {
  readonly learningRate: number;
  readonly weightDecay: number;
  /** Counts from 1. */
  readonly step: number;
}

/** The learning rate, corrected for the moments' start at 0. */
export const stepSize = ({ learningRate, step }: AdamStep): number =>
  (learningRate * Math.sqrt(1 - 0.999 ** step)) / (1 - 0.9 ** step);

export const isReal = (dtype: tf.DataType): boolean => dtype !== 'string' && dtype !== 'complex64';

/**
 * A TensorFlow.js backend that is a memory and four primitives. A value takes four bytes: booleans
 * are the floats 0 and 1. The `cpu` backend's plain JavaScript kernels do what the primitives cannot.
 */
export abstract class ArrayBackend<Data = unknown> extends MathBackendCPU {
  /** Whether the primitives can copy int32 values. */
  abstract readonly movesIntegers: boolean;

  /** out = operation(a, b, c) at each place in `shape`, summed along axes where out's step is 0. */
  abstract map(
    operation: Operation,
    shape: readonly number[],
    out: View<Data>,
    operands: readonly (View<Data> | number)[],
    add: boolean,
  ): void;

  abstract multiply(out: Data, left: Data, right: Data, product: ProductOf<Data>): void;

  abstract scatter(out: Data, table: Data, scatter: Scatter<Data>): void;

  abstract adam(arrays: AdamArrays<Data>, step: AdamStep): void;

  /** A tensor's own memory. */
  abstract floats(x: tf.TensorInfo): Data;

  /** What `data` is to hold for a new tensor. Without `values`, they are yet to be written. */
  protected abstract store(size: number, dtype: tf.DataType, values?: Values): Stored;

  protected abstract free(stored: Stored): void;

  blank(shape: number[], dtype: tf.DataType = 'float32'): tf.Tensor {
    const dataId = {};
    this.data.set(dataId, this.store(tf.util.sizeFromShape(shape), dtype));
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
    const stored = isReal(dtype) ? this.store(size, dtype, values) : { values, dtype, refCount };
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
    this.free(stored);
    return this.data.delete(dataId);
  }
}

export type Stored = ReturnType<MathBackendCPU['data']['get']>;

/** The backend in use, where that is known to be one of ours. */
export const backend = (): ArrayBackend => tf.backend() as ArrayBackend;
