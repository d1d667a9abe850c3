import { allocate, release, resolveThreads } from '@driftgraph/kernels';
import { MathBackendCPU } from '@tensorflow/tfjs-backend-cpu';
import type * as tf from '@tensorflow/tfjs-core';

export const WASM = 'driftgraph';

type Values = Float32Array | Int32Array | Uint8Array;
const ARRAYS = { float32: Float32Array, int32: Int32Array, bool: Uint8Array };

class WasmBackend extends MathBackendCPU {
  threads: number = resolveThreads();

  output(shape: number[], dtype: tf.DataType = 'float32', zeroed = false): tf.TensorInfo {
    const size = shape.reduce((a, b) => a * b, 1);
    const values = allocate<Values>(ARRAYS[dtype as 'float32'], size, zeroed);
    const dataId = {};
    this.data.set(dataId, { values, dtype, refCount: 1 });
    return { dataId, shape, dtype };
  }

  floats({ dataId }: tf.TensorInfo): Float32Array {
    return this.data.get(dataId).values as Float32Array;
  }

  override write(
    values: tf.backend_util.BackendValues,
    shape: number[],
    dtype: tf.DataType,
  ): object {
    if (!(dtype in ARRAYS)) return super.write(values, shape, dtype);
    const out = this.output(shape, dtype);
    this.floats(out).set(values as Values);
    return out.dataId;
  }

  override readSync(dataId: object): tf.backend_util.BackendValues {
    return super.readSync(dataId).slice();
  }

  override disposeData(dataId: object, force = false): boolean {
    if (!this.data.has(dataId)) return true;
    const { values, dtype } = this.data.get(dataId);
    const gone = super.disposeData(dataId, force);
    if (gone && dtype in ARRAYS) release(values as Values);
    return gone;
  }
}

export const wasm: WasmBackend = new WasmBackend();
