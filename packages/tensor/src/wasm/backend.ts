import { allocate, release, resolveThreads } from '@driftgraph/kernels';
import { MathBackendCPU } from '@tensorflow/tfjs-backend-cpu';
import * as tf from '@tensorflow/tfjs-core';

/** The name under which TensorFlow.js knows this backend. */
export const WASM = 'driftgraph';

type Values = tf.backend_util.BackendValues;

const isReal = (dtype: tf.DataType) => dtype !== 'string' && dtype !== 'complex64';

/**
 * Keeps tensors in the kernels' memory, four bytes a value: booleans are the floats 0 and 1. As
 * those are typed arrays too, TensorFlow.js's plain JavaScript kernels work on them without a copy.
 */
class WasmBackend extends MathBackendCPU {
  threads: number = resolveThreads();

  /** A tensor whose values are yet to be written. */
  blank(shape: number[], dtype: tf.DataType = 'float32'): tf.Tensor {
    const dataId = this.#allocate(tf.util.sizeFromShape(shape), dtype);
    return tf.engine().makeTensorFromTensorInfo({ dataId, shape, dtype }, this);
  }

  /** A tensor's own memory. Copies move int32 values through it bit for bit. */
  floats({ dataId }: tf.TensorInfo): Float32Array {
    return this.data.get(dataId).values as Float32Array;
  }

  integers({ dataId }: tf.TensorInfo): Int32Array {
    return this.data.get(dataId).values as Int32Array;
  }

  override write(values: Values, shape: number[], dtype: tf.DataType): object {
    if (!isReal(dtype)) {
      const dataId = {};
      super.move(dataId, values, shape, dtype, 1);
      return dataId;
    }
    const dataId = this.#allocate(tf.util.sizeFromShape(shape), dtype);
    if (values) this.floats({ dataId, shape, dtype }).set(values as Float32Array);
    return dataId;
  }

  override move(
    dataId: object,
    values: Values,
    shape: number[],
    dtype: tf.DataType,
    refCount: number,
  ): void {
    const written = this.write(values, shape, dtype);
    this.data.set(dataId, { ...this.data.get(written), refCount });
    this.data.delete(written);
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

  #allocate(size: number, dtype: tf.DataType): object {
    const values =
      dtype === 'int32' ? allocate(Int32Array, size, false) : allocate(Float32Array, size, false);
    const dataId = {};
    this.data.set(dataId, { values, dtype, refCount: 1 });
    return dataId;
  }
}

export const wasm: WasmBackend = new WasmBackend();
