import * as tf from '@tensorflow/tfjs-core';
import { LaterProducts } from './later-products.ts';
import { isWritable, map } from './primitives.ts';
import { type Gradient, stopGradient } from './tape.ts';

type TapeNode = ReturnType<typeof tf.engine>['state']['activeTape'][number];

/** The ids of the variables, and of the float tensors that were computed from them. */
function dependants(tape: TapeNode[], variables: tf.Variable[]): Set<number> {
  const ids = new Set(variables.map(({ id }) => id));
  for (const { inputs, outputs } of tape) {
    let depends = false;
    for (const name in inputs) depends ||= ids.has(inputs[name]?.id);
    if (!depends) continue;
    for (const { id, dtype } of outputs) if (dtype === 'float32') ids.add(id);
  }
  return ids;
}

function accumulate(sums: Map<number, tf.Tensor>, x: tf.Tensor, gradient: Gradient): void {
  const sum = sums.get(x.id);
  const into = sum && isWritable(sum) ? sum : undefined;
  const term = gradient(into);
  if (term === into) return;
  tf.util.assertShapesMatch(term.shape, x.shape, 'A gradient must have the shape of its input.');
  if (into) {
    map('copy', [term], x.shape, into);
    return;
  }
  sums.set(x.id, tf.keep(sum ? tf.add(sum, term) : stopGradient(term)));
  sum?.dispose();
}

function passBack(
  node: TapeNode,
  needed: Set<number>,
  sums: Map<number, tf.Tensor>,
  later: LaterProducts,
): void {
  const dys = node.outputs.map(({ id }) => sums.get(id));
  if (!node.gradient) throw new Error(`TensorFlow.js has no gradient for ${node.kernelName}.`);
  const gradients = node.gradient(dys as tf.Tensor[]);
  for (const name in node.inputs) {
    const x = node.inputs[name];
    if (!x || !needed.has(x.id)) continue;
    const gradient: Gradient = gradients[name];
    if (x instanceof tf.Variable && gradient.factors && later.offer(x, gradient.factors()))
      continue;
    accumulate(sums, x, gradient);
  }
  for (const { id } of node.outputs) {
    sums.get(id)?.dispose();
    sums.delete(id);
  }
}

/**
 * As `tf.variableGrads`, within a `tf.tidy`. That holds every activation and gradient until the
 * end; this frees each after its last use and sums in place, so the work stays in the cache.
 * A variable that the loss does not depend on has no gradient.
 */
export function backpropagate(
  loss: () => tf.Tensor,
  variables: tf.Variable[],
): { value: tf.Tensor; gradients: (tf.Tensor | undefined)[] } {
  const engine = tf.engine();
  const { state } = engine;
  const outer = { activeTape: state.activeTape, gradientDepth: state.gradientDepth };
  const clone = Reflect.get(engine, 'clone');
  const tape: TapeNode[] = [];
  const sums = new Map<number, tf.Tensor>();
  const later = new LaterProducts();
  try {
    Object.assign(state, { activeTape: tape, gradientDepth: 1 });
    // What an operation saves is itself recorded, at some cost, but only second derivatives need that.
    Object.assign(engine, { clone: stopGradient });
    const value = tf.tidy(loss);
    state.gradientDepth = 0;
    if (value.size !== 1) throw new Error(`A loss must be one number, not [${value.shape}].`);
    const needed = dependants(tape, variables);
    if (needed.has(value.id)) sums.set(value.id, tf.keep(tf.ones(value.shape)));
    for (const node of tape.toReversed()) {
      if (node.outputs.some(({ id }) => sums.has(id)))
        tf.tidy(() => passBack(node, needed, sums, later));
      for (const x of node.saved ?? []) x.dispose();
    }
    later.finish((x, term) => accumulate(sums, x, () => term));
    const gradients = variables.map(({ id }) => sums.get(id)).map((x) => x && stopGradient(x));
    return { value, gradients };
  } finally {
    later.dispose();
    Object.assign(state, outer);
    Object.assign(engine, { clone });
    for (const node of tape) for (const x of node.saved ?? []) x.dispose();
    for (const sum of sums.values()) sum.dispose();
  }
}
