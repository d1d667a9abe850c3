import * as tf from '@tensorflow/tfjs-core';
import { floatKernels, logicKernels } from './arithmetic-kernels.ts';
import { commonShape } from './arrays.ts';
import { type ArrayBackend, backend, isReal } from './backend.ts';
import type { Inputs, Kernel } from './kernel.ts';
import { layoutKernels } from './layout-kernels.ts';

const ABOVE_CPU_PRIORITY = 2;
const FAST_KERNELS: [Record<string, Kernel>, tf.DataType[]][] = [
  [floatKernels, ['float32']],
  [logicKernels, ['float32', 'bool']],
  [layoutKernels, ['float32', 'bool', 'int32']],
];
const SHARE_THEIR_INPUT = ['Identity', 'Reshape', 'ExpandDims'];

/** Adapts one of the `cpu` backend's kernels. */
function plainKernel({ kernelName, kernelFunc }: tf.KernelConfig): tf.KernelFunc {
  return ({ inputs, ...rest }) => {
    const { a, b } = (inputs ?? {}) as Inputs;
    // They broadcast a hundred times slower than a copy does.
    if (a && b && isReal(a.dtype) && !kernelName.endsWith('MatMul')) {
      const shape = commonShape([a, b]);
      inputs = { a: tf.broadcastTo(a, shape), b: tf.broadcastTo(b, shape) };
    }
    const out = kernelFunc({ inputs, ...rest });
    return Array.isArray(out) ? out.map(inOwnType) : inOwnType(out);
  };
}

/** They widen a type by renaming it, but the primitives read the bits. */
function inOwnType(out: tf.TensorInfo): tf.TensorInfo {
  const stored = backend().data.get(out.dataId);
  if (stored.dtype === out.dtype) return out;
  const converted = backend().makeTensorInfo(out.shape, out.dtype, stored.values);
  backend().disposeData(out.dataId);
  return converted;
}

function preferring(fast: Kernel, dtypes: tf.DataType[], plain: tf.KernelFunc): tf.KernelFunc {
  return (call) => {
    const inputs = call.inputs as Inputs;
    for (const name in inputs) {
      if (inputs[name] && !dtypes.includes(inputs[name].dtype)) return plain(call);
    }
    return fast(inputs, call.attrs as never) ?? plain(call);
  };
}

/**
 * The operations that models spend their time in run on the backend's primitives, and all others
 * as plain JavaScript, unless `improve` has something better.
 */
export function registerArrayBackend(
  backendName: string,
  instance: ArrayBackend,
  improve = (_kernelName: string, plain: tf.KernelFunc): tf.KernelFunc => plain,
): void {
  tf.registerBackend(backendName, () => instance, ABOVE_CPU_PRIORITY);
  for (const config of tf.getKernelsForBackend('cpu')) {
    const { kernelName } = config;
    const plain = SHARE_THEIR_INPUT.includes(kernelName)
      ? config.kernelFunc
      : improve(kernelName, plainKernel(config));
    const fast = FAST_KERNELS.find(([kernels]) => kernelName in kernels);
    const kernelFunc = fast ? preferring(fast[0][kernelName], fast[1], plain) : plain;
    tf.registerKernel({ kernelName, backendName, kernelFunc });
  }
}
