import type { EncoderInputs, PairQueries, Queries, RecentNeighbours } from '@driftgraph/backbone';
import { DistinctNodes } from '@driftgraph/backbone/internal';
import {
  addToRows,
  type Dense,
  dense,
  gatherRows,
  linear,
  type Parameters,
  rectifiedLinear,
  rowDots,
  tf,
  toTensor,
  writeTensor,
} from '@driftgraph/tensor';
import { type Gru, gru } from './gru.ts';
import type { Memory } from './memory.ts';
import { neighbourhoodsOf } from './neighbourhoods.ts';
import { type Attention, temporalAttention } from './temporal-attention.ts';
import { KNOTS, TimeCode } from './time-code.ts';

export interface TgnOptions {
  /** n: how many of a node's latest events it attends to. */
  neighbours: number;
  heads: number;
  /** The width of the time code, the attention and the hidden layers. Memory has z⁰'s width. */
  width: number;
  /** The share of attention weights dropped in training. */
  dropout: number;
}

/** What the network reads. */
interface Sources {
  readonly inputs: EncoderInputs;
  readonly neighbours: RecentNeighbours;
  readonly memory: Memory;
}

interface Training {
  /** Fixes the dropout. */
  readonly seed: number;
  /** The nodes whose latest message is not yet in their memory. */
  readonly waiting: number[];
}

/** Adam moves each value alike, which is too slow for a gain that acts on a whole row. */
const GAIN_SPEED = 10;
/** The last layer starts this much smaller than the others, so z starts with z⁰'s structure. */
const INITIAL_CORRECTION = 0.05;

/** TGN's learned parts. */
export class Network {
  readonly #sources: Sources;
  readonly #neighbourCount: number;
  readonly #distinct: DistinctNodes;
  readonly #time: TimeCode;
  readonly #gru: Gru;
  readonly #attend: Attention;
  // With these two direct paths, a pair that met lately scores high from the first step.
  readonly #partnerGain: tf.Variable;
  readonly #likenessGain: tf.Variable;
  readonly #layers: Record<'merge' | 'output' | 'pair' | 'logit', Dense>;

  constructor(parameters: Parameters, sources: Sources, options: TgnOptions) {
    const { heads, width, dropout } = options;
    const { nodeWidth, start } = sources.inputs;
    const inputs = sources.memory.messages.columns - KNOTS;
    const headWidth = Math.ceil(width / heads);
    this.#sources = sources;
    this.#neighbourCount = options.neighbours;
    this.#distinct = new DistinctNodes(start.rows);
    this.#time = new TimeCode(parameters, width);
    this.#gru = gru(parameters, this.#time, inputs, start.columns);
    const shape = {
      ownWidth: nodeWidth,
      memoryWidth: start.columns,
      inputs,
      heads,
      headWidth,
      dropout,
    };
    this.#attend = temporalAttention(parameters, this.#time, shape);
    this.#partnerGain = parameters.create('output.partners', [], 0.5 / GAIN_SPEED);
    this.#likenessGain = parameters.create('decoder.likeness', [], 2 / GAIN_SPEED);
    const weights = { uniform: INITIAL_CORRECTION / Math.sqrt(width) };
    this.#layers = {
      merge: dense(parameters, 'merge', heads * headWidth + nodeWidth, width),
      output: dense(parameters, 'output', width, start.columns, { weights }),
      pair: dense(parameters, 'decoder.pair', 3 * start.columns, width),
      logit: dense(parameters, 'decoder.logit', width, 1),
    };
  }

  /** s ← GRU(latest message, s) */
  updatedMemories(nodes: number[], atKnots: tf.Tensor = this.#time.atKnots()): tf.Tensor {
    const { messages, previous } = this.#sources.memory;
    return this.#gru(toTensor(messages, nodes), toTensor(previous, nodes), atKnots);
  }

  /**
   * z = z⁰ + gain × the attended partners' h⁰ + MLP([a; h⁰]), in units of z⁰'s scale.
   * `training` turns on dropout and the memory's gradient.
   */
  embed(queries: Queries, training?: Training): tf.Tensor {
    const { inputs, memory } = this.#sources;
    const { merge, output } = this.#layers;
    // What depends on the node and not on the time is worked out once for each node.
    const rows = this.#distinct.startOver().rowsOf(queries.nodes);
    const { nodes } = this.#distinct;
    const atKnots = this.#time.atKnots();
    const features = writeTensor([nodes.length, inputs.nodeWidth], (values) =>
      inputs.nodeRows(nodes, values),
    );
    const starts = tf.slice(features, 0, [-1, inputs.start.columns]);
    const states = training
      ? this.#updatedStates(nodes, training.waiting, atKnots)
      : toTensor(memory.states, nodes);
    const around = neighbourhoodsOf(
      queries,
      this.#sources,
      this.#neighbourCount,
      this.#distinct.startOver(),
    );
    const { joined, mean } = this.#attend({ states, rows }, around, atKnots, training?.seed);
    const partners = tf.mul(mean, tf.mul(this.#partnerGain, GAIN_SPEED));
    const [forJoined, forStates] = tf.split(merge.weights, [
      joined.shape[1] as number,
      inputs.nodeWidth,
    ]);
    const merged = tf.add(
      linear(joined, forJoined),
      gatherRows(linear(states, forStates, merge.bias), rows),
    );
    const correction = rectifiedLinear(merged, output.weights, output.bias);
    return tf.add(tf.add(gatherRows(starts, rows), partners), correction);
  }

  /** Each pair's logit: MLP([z_i; z_j; z_i ⊙ z_j]) + gain × z_i·z_j / d. */
  decode(embeddings: tf.Tensor, { sources, targets }: PairQueries): tf.Tensor {
    const { pair, logit } = this.#layers;
    const width = embeddings.shape[1] as number;
    const [source, target] = [gatherRows(embeddings, sources), gatherRows(embeddings, targets)];
    const product = tf.mul(source, target);
    const [forSource, forRest] = tf.split(pair.weights, [width, 2 * width]);
    // A source is in a pair with its target and with each negative, but is projected once.
    const distinct = new DistinctNodes(embeddings.shape[0]);
    const rows = distinct.rowsOf(sources);
    const ofSources = gatherRows(embeddings, Int32Array.from(distinct.nodes));
    const hidden = tf.add(
      gatherRows(linear(ofSources, forSource, pair.bias), rows),
      linear(tf.concat([target, product], 1), forRest),
    );
    const likeness = tf.mul(tf.mean(product, 1), tf.mul(this.#likenessGain, GAIN_SPEED));
    const logits = rowDots(tf.relu(hidden), tf.reshape(logit.weights, [-1]));
    return tf.add(tf.add(logits, logit.bias ?? 0), likeness);
  }

  /**
   * The nodes' h⁰, once those that are waiting have been updated. The latest events' other updates
   * are repeated, so that the GRU gets a gradient through each fresh node.
   */
  #updatedStates(nodes: number[], waiting: number[], atKnots: tf.Tensor): tf.Tensor {
    const { memory } = this.#sources;
    const updating = this.#distinct.startOver();
    updating.rowsOf(waiting);
    const rows = nodes.map((_, row) => row).filter((row) => memory.isFresh(nodes[row]));
    const fresh = rows.map((row) => nodes[row]);
    const places = updating.rowsOf(fresh);
    if (updating.nodes.length === 0) return toTensor(memory.states, nodes);
    const updated = this.updatedMemories(updating.nodes, atKnots);
    if (waiting.length > 0) memory.store(waiting, updated.dataSync<'float32'>());
    const states = toTensor(memory.states, nodes);
    if (rows.length === 0) return states;
    const changes = tf.sub(gatherRows(updated, places), toTensor(memory.current, fresh));
    // The last columns are the node features.
    const features = memory.states.columns - memory.current.columns;
    const padded =
      features > 0
        ? tf.pad(changes, [
            [0, 0],
            [0, features],
          ])
        : changes;
    return addToRows(states, new Int32Array(rows), padded);
  }
}
