import * as tf from '@tensorflow/tfjs-core';

type Method = (x: tf.Tensor, ...rest: never[]) => unknown;

/** The methods that are not simply `tf.name(this, …)`. */
const SPECIAL: Record<string, Method> = {
  asType: tf.cast,
  concat: (x, others: tf.Tensor[], axis: number) => tf.concat([x, others].flat(), axis),
  flatten: (x) => tf.reshape(x, [x.size]),
  reshapeAs: (x, other: tf.Tensor) => tf.reshape(x, other.shape),
  stack: (x, others: tf.Tensor[], axis: number) => tf.stack([x, others].flat(), axis),
  toBool: (x) => tf.cast(x, 'bool'),
  toFloat: (x) => tf.cast(x, 'float32'),
  toInt: (x) => tf.cast(x, 'int32'),
  where: (x, condition: tf.Tensor, other: tf.Tensor) => tf.where(condition, x, other),
};

/** Allows `x.add(y)`. TensorFlow.js ships these methods only in its all-in-one package. */
export function registerChainedOps(): void {
  const { prototype } = tf.Tensor;
  const ops = Object.entries(tf).filter(
    ([, value]) => typeof value === 'function' && value.name.endsWith(tf.OP_SCOPE_SUFFIX),
  );
  for (const [name, op] of Object.entries<Method>({
    ...Object.fromEntries(ops),
    ...SPECIAL,
  } as typeof SPECIAL)) {
    if (name in prototype) continue;
    Object.assign(prototype, {
      [name](this: tf.Tensor, ...rest: never[]) {
        return op(this, ...rest);
      },
    });
  }
}
