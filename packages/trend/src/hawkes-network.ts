import type { EncoderInputs, Queries, RecentNeighbours } from '@driftgraph/backbone';
import { DistinctNodes } from '@driftgraph/backbone/internal';
import { deriveSeed, Random } from '@driftgraph/core';
import {
  type Dense,
  dense,
  gatherRows,
  type Parameters,
  sparseProduct,
  tf,
  writeTensor,
} from '@driftgraph/tensor';

/** `count` earlier events for each query: the partners at the times of those events. */
interface Histories {
  readonly nodes: Int32Array;
  readonly times: Float64Array;
  /** How long before its query each event was, as a share of the span. */
  readonly ages: Float32Array;
}

/** The last layer starts this much smaller than the others, so z starts near z⁰. */
const INITIAL_CORRECTION = 0.05;

/** Two layers, in each of which a node has a base rate and is excited by its history. */
export class HawkesNetwork {
  readonly #inputs: EncoderInputs;
  readonly #neighbours: RecentNeighbours;
  readonly #distinct: DistinctNodes;
  readonly #count: number;
  /** δ */
  readonly #decay: tf.Variable;
  readonly #layers: Record<'base1' | 'history1' | 'base2' | 'history2', Dense>;

  constructor(
    parameters: Parameters,
    inputs: EncoderInputs,
    neighbours: RecentNeighbours,
    { neighbours: count, width }: { neighbours: number; width: number },
  ) {
    this.#inputs = inputs;
    this.#neighbours = neighbours;
    this.#distinct = new DistinctNodes(inputs.start.rows);
    this.#count = count;
    this.#decay = parameters.create('decay', [], 1);
    const layer = (name: string, from: number, to: number, gain: number, bias?: false) =>
      dense(parameters, name, from, to, { weights: { normal: gain / Math.sqrt(from) }, bias });
    // The weights κ sum to 1, so the base rate's bias serves the history too.
    this.#layers = {
      base1: layer('layer1.base', inputs.nodeWidth, width, 1),
      history1: layer('layer1.history', inputs.nodeWidth, width, 1, false),
      base2: layer('layer2.base', width, inputs.start.columns, INITIAL_CORRECTION),
      history2: layer('layer2.history', width, inputs.start.columns, INITIAL_CORRECTION, false),
    };
  }

  /** z = z⁰ + h², in units of z⁰'s scale. The seed fixes which events are sampled. */
  embed(queries: Queries, seed: number): tf.Tensor {
    const inputs = this.#inputs;
    const { base1, history1, base2, history2 } = this.#layers;
    const near = this.#sampleHistories(queries, seed);
    const far = this.#sampleHistories(near, deriveSeed(seed, 1));

    // Each different node is projected once, however often it was sampled.
    const distinct = this.#distinct.startOver();
    const [ownRows, nearRows] = [distinct.rowsOf(queries.nodes), distinct.rowsOf(near.nodes)];
    const baseCount = distinct.nodes.length;
    const farRows = distinct.rowsOf(far.nodes);
    const { nodes } = distinct;
    const features = writeTensor([nodes.length, inputs.nodeWidth], (rows) =>
      inputs.nodeRows(nodes, rows),
    );
    const [base, history] = [base1(tf.slice(features, 0, baseCount)), history1(features)];

    const firstLayer = (rows: Int32Array, historyRows: Int32Array, { ages }: Histories) =>
      tf.relu(tf.add(gatherRows(base, rows), this.#excite(history, ages, historyRows)));
    const own = firstLayer(ownRows, nearRows, near);
    const excitement = this.#excite(firstLayer(nearRows, farRows, far), near.ages);
    const start = tf.slice(gatherRows(features, ownRows), 0, [-1, inputs.start.columns]);
    return tf.add(start, tf.add(base2(own), history2(excitement)));
  }

  /** Σ_j κ_j h_j over each history, with κ the softmax of −δ × age. By default h_j is row j. */
  #excite(table: tf.Tensor, ages: Float32Array, rows?: Int32Array): tf.Tensor {
    const count = this.#count;
    const histories = ages.length / count;
    const weights = tf.softmax(tf.mul(tf.tensor2d(ages, [histories, count]), tf.neg(this.#decay)));
    const to = new Int32Array(ages.length);
    for (let place = 0; place < to.length; place++) to[place] = place / count;
    return sparseProduct(table, { from: rows, to, weights }, histories);
  }

  /**
   * Draws one event from each of `count` equal stretches of a node's strictly earlier events, or
   * the node itself if it has none. The draw does not depend on the other queries.
   */
  #sampleHistories({ nodes, times }: Queries | Histories, seed: number): Histories {
    const [count, neighbours, { span }] = [this.#count, this.#neighbours, this.#inputs];
    const histories: Histories = {
      nodes: new Int32Array(nodes.length * count),
      times: new Float64Array(nodes.length * count),
      ages: new Float32Array(nodes.length * count),
    };
    const random = new Random();
    for (let query = 0; query < nodes.length; query++) {
      const node = nodes[query];
      const time = times[query];
      const earlier = neighbours.countBefore(node, time);
      random.reseed(deriveSeed(deriveSeed(seed, node), earlier));
      const offset = random.next();
      for (let i = 0, place = query * count; i < count; i++, place++) {
        const position = Math.floor(((i + offset) / count) * earlier);
        const then = earlier > 0 ? neighbours.timeAt(node, position) : time;
        histories.nodes[place] = earlier > 0 ? neighbours.partnerAt(node, position) : node;
        histories.times[place] = then;
        histories.ages[place] = (time - then) / span;
      }
    }
    return histories;
  }
}
