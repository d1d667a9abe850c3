import { addRows, multiply } from '@driftgraph/kernels';
import * as tf from '@tensorflow/tfjs-core';
import { WASM, wasm } from './backend.ts';

export function registerWasmDevice(): void {
  tf.registerBackend(WASM, () => wasm, 2);
  const kernels: Record<string, tf.KernelFunc> = {};
  for (const { kernelName, kernelFunc } of tf.getKernelsForBackend('cpu')) {
    kernels[kernelName] = kernelFunc;
  }
  const stock = kernels.BatchMatMul;
  kernels.BatchMatMul = (call) => {
    const { a, b } = call.inputs as Record<string, tf.TensorInfo>;
    if (a.shape.length > 2 || b.shape.length > 2 || a.dtype !== 'float32') return stock(call);
    const transposeLeft = Boolean(call.attrs?.transposeA);
    const transposeRight = Boolean(call.attrs?.transposeB);
    const [rows, inner] = transposeLeft ? a.shape.toReversed() : a.shape;
    const columns = b.shape[transposeRight ? 0 : 1];
    const out = wasm.output([rows, columns]);
    const product = { rows, inner, columns, transposeLeft, transposeRight, threads: wasm.threads };
    multiply(wasm.floats(out), wasm.floats(a), wasm.floats(b), product);
    return out;
  };
  kernels.UnsortedSegmentSum = ({ inputs, attrs }) => {
    const { x, segmentIds } = inputs as Record<string, tf.TensorInfo>;
    const rest = x.shape.slice(1);
    const out = wasm.output([attrs?.numSegments as number, ...rest], 'float32', true);
    const ids = wasm.floats(segmentIds) as unknown as Int32Array;
    addRows(wasm.floats(out), ids, wasm.floats(x), null, ids.length, tf.util.sizeFromShape(rest));
    return out;
  };
  for (const [kernelName, kernelFunc] of Object.entries(kernels)) {
    tf.registerKernel({ kernelName, backendName: WASM, kernelFunc });
  }
}
