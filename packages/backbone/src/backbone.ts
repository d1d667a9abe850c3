import type { Matrix, State } from '@driftgraph/core';
import type { Batch, TemporalGraph } from '@driftgraph/temporal-graph';
import type { ExtraLoss } from './extra-loss.ts';
import type { TrainingSettings } from './training-settings.ts';

type MaybePromise<T> = T | Promise<T>;

/** A kind of model with its options chosen, as `htne()` returns. */
export interface Backbone {
  readonly name: string;
  /** Plain JSON from which the same backbone can be made again. It is saved with a model. */
  readonly options?: object;
  /** True if batches must come in time order, as they must for a model with memory. */
  readonly needsTimeOrder?: boolean;
  /** True if it predicts links better from random rows than from a start that has seen its training events. */
  readonly linksFromRandomStart?: boolean;
  /** True if its rows begin as the start's, so that TGC may cut its default epochs where the start is good. */
  readonly refinesStart?: boolean;
  /** True if it reads no node features, so that `links` refuses them. */
  readonly ignoresFeatures?: boolean;
  /** Settings that suit it better than the usual ones. The caller's own still win. */
  defaults?(graph: TemporalGraph, preset: Preset): Partial<TrainingSettings>;
  /** The bytes that it will need, so that a graph too large is refused before the work starts. */
  memory?(size: { nodes: number; width: number; preset: Preset }): number;
  create(context: BackboneContext): MaybePromise<Encoder>;
}

export type Preset = 'default' | 'paper';

export interface BackboneContext {
  /** The events to train on. Later ones arrive through `observe`. */
  readonly graph: TemporalGraph;
  /** z⁰, a row for each node. Do not change it. The output must have its width. */
  readonly start: Matrix;
  readonly settings: TrainingSettings;
  readonly preset: Preset;
  readonly seed: number;
  readonly threads: number;
  /** Where a TensorFlow.js model should run. Others ignore it. */
  readonly device?: string;
}

export interface Step {
  /** The settings' rate, after any decay. */
  readonly learningRate: number;
  /** Different at each step and repeatable: draw this step's random numbers from it. */
  readonly seed: number;
  /** To be minimised along with the backbone's own loss. */
  readonly extraLoss?: ExtraLoss;
}

/** Pairs to score: `sources[i]` meets `targets[i]` at `times[i]`. */
export interface Pairs {
  readonly sources: Int32Array;
  readonly targets: Int32Array;
  readonly times: Float64Array;
}

/** A backbone at work on one graph. */
export interface Encoder {
  /** Called before each pass over the events: the moment to forget those of the last pass. */
  beginEpoch?(): MaybePromise<void>;
  /** Learns from a batch. Returns its own loss, without the extra one, summed over the samples. */
  step(batch: Batch, step: Step): MaybePromise<number>;
  /** Every node's current embedding. It may be a view, valid until the next call on the encoder. */
  embeddings(): MaybePromise<Matrix>;
  /** A copy of all state: parameters, optimiser, memory and neighbours. */
  save(): MaybePromise<State>;
  /**
   * As `save`, less the rows that `embeddings` gives, for an encoder that can go on from those as
   * its start. A finished model then holds one table in place of three.
   */
  saveBesideRows?(): MaybePromise<State>;
  /**
   * Takes back what `save` gave. This is also how a model grows: the state may come from a graph
   * with fewer nodes, and the nodes added at the end then stay as they were created.
   */
  restore(state: State): MaybePromise<void>;
  /** Higher for a likelier pair, at times after all events seen. It changes no state. Default: −‖z_source − z_target‖². */
  score?(pairs: Pairs): MaybePromise<ArrayLike<number>>;
  /** Takes in later events, each once, without learning. Nodes are numbered as in the context's graph. */
  observe?(events: TemporalGraph): MaybePromise<void>;
  dispose?(): void;
}
