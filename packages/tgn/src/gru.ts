import { dense, lerp, linear, type Parameters, tf } from '@driftgraph/tensor';
import type { TimeCode } from './time-code.ts';

export type Gru = (messages: tf.Tensor, memories: tf.Tensor, atKnots: tf.Tensor) => tf.Tensor;

/** The memory update. A message is `inputs` values, then the shares of its gap. */
export function gru(parameters: Parameters, time: TimeCode, inputs: number, width: number): Gru {
  const gate = (name: string) => {
    const messageWeights = time.weights(`memory.${name}.message`, inputs, width);
    const ofMemory = dense(parameters, `memory.${name}.state`, width, width);
    return (messages: tf.Tensor, memories: tf.Tensor, atKnots: tf.Tensor) =>
      [linear(messages, messageWeights(atKnots)), ofMemory(memories)] as const;
  };
  const [reset, update, candidate] = ['reset', 'update', 'candidate'].map(gate);
  return (...given) => {
    const [news, recalled] = candidate(...given);
    const proposal = tf.tanh(
      tf.add(news, tf.mul(tf.sigmoid(tf.add(...reset(...given))), recalled)),
    );
    return lerp(given[1], proposal, tf.sigmoid(tf.add(...update(...given))));
  };
}
