import { Arena } from '@driftgraph/kernels';
import * as tf from '@tensorflow/tfjs-core';
import { ArrayBackend, isReal, type ProductOf } from '../arrays/backend.ts';
import type { Inputs } from '../arrays/kernel.ts';
import { registerArrayBackend } from '../arrays/register.ts';
import { type Binding, TENSORFLOW, type TensorFlowBackend } from './tensorflow.ts';

/** The name under which TensorFlow.js knows this backend. */
export const NATIVE = 'driftgraph-native';

/** Below these sizes a call into TensorFlow costs more than it saves. */
const LEAST_MULTIPLICATIONS = 3e6;
const LEAST_SIDE = 24;
const LEAST_BORROWED_VALUES = 1000;

const FIRST_ROW = Int32Array.of(0);

/**
 * `wasm`, with TensorFlow for large matrix products. Its wider vectors make those twice as fast,
 * but each of its element-wise operations is a call, a new array and a pass over memory.
 */
class NativeBackend extends ArrayBackend {
  readonly #binding: Binding;

  constructor(binding: Binding) {
    super();
    this.#binding = binding;
    using arena = new Arena();
    const [out, three] = [arena.float32(1), arena.float32(1).fill(3)];
    this.#multiplyOutside(out, three, three, { rows: 1, inner: 1, columns: 1 });
    if (out[0] !== 9) throw new Error('this version of TensorFlow cannot share memory');
  }

  override multiply(
    out: Float32Array,
    left: Float32Array,
    right: Float32Array,
    product: ProductOf,
  ): void {
    const { rows, inner, columns, batches = 1, bias } = product;
    const small = batches * rows * inner * columns < LEAST_MULTIPLICATIONS;
    const skips = product.rectifyLeft || product.mask;
    if (small || skips || Math.min(rows, inner, columns) < LEAST_SIDE) {
      super.multiply(out, left, right, product);
      return;
    }
    if (bias) {
      const all = { data: out, offset: 0, steps: [columns, 1] };
      const row = { data: bias, offset: 0, steps: [0, 1] };
      this.map('copy', [batches * rows, columns], all, [row], false);
    }
    this.#multiplyOutside(out, left, right, bias ? { ...product, add: true } : product);
  }

  /** TensorFlow takes aligned arrays as they are, so it reads and writes the kernels' memory. */
  #multiplyOutside(
    out: Float32Array,
    left: Float32Array,
    right: Float32Array,
    product: ProductOf,
  ): void {
    const { rows, inner, columns, batches = 1 } = product;
    const { transposeLeft = false, transposeRight = false } = product;
    const binding = this.#binding;
    const handles: number[] = [];
    const held = (handle: number) => handles[handles.push(handle) - 1];
    const wrap = (data: Float32Array, sides: number[], flip = false) => {
      const shape = [1, batches, ...(flip ? sides.reverse() : sides)];
      return held(binding.createTensor(shape, binding.TF_FLOAT, data));
    };
    const run = (name: string, inputs: number[], flags: Record<string, boolean> = {}) => {
      const attributes = [
        { name: 'T', type: binding.TF_ATTR_TYPE, value: binding.TF_FLOAT },
        ...Object.entries(flags).map(([name, value]) => ({
          name,
          type: binding.TF_ATTR_BOOL,
          value,
        })),
      ];
      return held(binding.executeOp(name, attributes, inputs, 1)[0].id);
    };
    try {
      const result = run(
        'BatchMatMulV2',
        [wrap(left, [rows, inner], transposeLeft), wrap(right, [inner, columns], transposeRight)],
        { adj_x: transposeLeft, adj_y: transposeRight },
      );
      const place = held(binding.createTensor([1], binding.TF_INT32, FIRST_ROW));
      run(product.add ? 'InplaceAdd' : 'InplaceUpdate', [
        wrap(out, [rows, columns]),
        place,
        result,
      ]);
    } finally {
      for (const handle of handles) binding.deleteTensor(handle);
    }
  }
}

const copyOf = (x: tf.Tensor) => tf.tensor(x.dataSync(), x.shape, x.dtype);

/** Runs TensorFlow's kernel on copies, in place of the plain JavaScript one. */
function borrow(kernelName: string, plain: tf.KernelFunc): tf.KernelFunc {
  if (!tf.getKernel(kernelName, TENSORFLOW)) return plain;
  return (call) => {
    const given = Object.entries((call.inputs ?? {}) as Inputs).filter(([, x]) => x);
    const large = given.some(([, x]) => x.size >= LEAST_BORROWED_VALUES);
    if (!large || !given.every(([, x]) => isReal(x.dtype))) return plain(call);
    const engine = tf.engine();
    let result: tf.Tensor | tf.Tensor[];
    // `tf.setBackend` is asynchronous.
    Object.assign(engine, { backendName: TENSORFLOW, backendInstance: tf.findBackend(TENSORFLOW) });
    try {
      const copies = Object.fromEntries(given.map(([name, x]) => [name, copyOf(x)]));
      const inputs = Object.assign(Array.isArray(call.inputs) ? [] : {}, copies);
      result = engine.runKernel(kernelName, inputs, call.attrs);
    } finally {
      Object.assign(engine, { backendName: NATIVE, backendInstance: call.backend });
    }
    if (![result].flat().every(({ dtype }) => isReal(dtype))) return plain(call);
    return Array.isArray(result) ? result.map(copyOf) : copyOf(result);
  };
}

/** Call it once TensorFlow is loaded. */
export function registerNative(threads: number): void {
  if (!tf.findBackendFactory(NATIVE)) {
    const { binding } = tf.findBackend(TENSORFLOW) as TensorFlowBackend;
    registerArrayBackend(NATIVE, new NativeBackend(binding), borrow);
  }
  (tf.findBackend(NATIVE) as NativeBackend).threads = threads;
}
