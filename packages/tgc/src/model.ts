import type { Backbone, TrainingLog } from '@driftgraph/backbone';
import type { ClusterCountChoice, Communities } from '@driftgraph/clustering';
import { centresOf, choiceOf, sharesOf, type WeighedChange } from '@driftgraph/clustering/internal';
import { checkOptions, type Matrix, rowOf } from '@driftgraph/core';
import { asGraph, type GraphInput, type TemporalGraph } from '@driftgraph/temporal-graph';
import { fromFormat1 } from './format-1.ts';
import type { ModelParts } from './model-parts.ts';
import type { TgcSettings } from './settings.ts';
import { partsOf, snapshotOf, type TgcSnapshot } from './snapshot.ts';
import { Turns } from './turns.ts';
import { UPDATE_OPTIONS, type UpdateOptions, type UpdateSummary, updateModel } from './update.ts';

/** The communities of a graph. Arrays and rows are in the order of `graph.ids`. */
export class TgcModel {
  #parts: ModelParts;
  #changes: readonly WeighedChange[] = [];
  #centres?: Matrix;
  readonly #turns = new Turns();

  /** Use `fitTgc` or `TgcModel.restore`. */
  constructor(parts: ModelParts) {
    this.#parts = parts;
  }

  /** The model of a snapshot. To `update` it, give the backbone that it was fitted with. */
  static restore(snapshot: TgcSnapshot, backbone?: Backbone): TgcModel {
    return new TgcModel({ ...partsOf(fromFormat1(snapshot)), backbone });
  }

  get graph(): TemporalGraph {
    return this.#parts.graph;
  }

  get embeddings(): Matrix {
    return this.#parts.embeddings;
  }

  /** The levels, the posteriors and the test of structure. */
  get communities(): Communities {
    return this.#parts.communities;
  }

  /** Each node's cluster. After a fit, cluster 0 is the largest. */
  get assignments(): Int32Array {
    return this.communities.assignments;
  }

  /** The posterior probability of each node's cluster. */
  get confidence(): Float32Array {
    return this.communities.confidence;
  }

  /** The mean embedding of each cluster. */
  get centres(): Matrix {
    this.#centres ??= centresOf(this.embeddings, this.assignments, this.clusterCount);
    return this.#centres;
  }

  /** The number of ids. One that an update has merged away stays empty. */
  get clusterCount(): number {
    return this.communities.clusterCount;
  }

  /** The evidence for each level's number of clusters, where the model chose it. */
  get choice(): ClusterCountChoice | undefined {
    return this.settings.clusters === 'auto' ? choiceOf(this.communities) : undefined;
  }

  /** What the last call of `update` changed. */
  get changes(): readonly WeighedChange[] {
    return this.#changes;
  }

  get settings(): TgcSettings {
    return this.#parts.settings;
  }

  /** The steps, samples and loss curve of the last fit or update. */
  get log(): TrainingLog {
    return this.#parts.log;
  }

  /** How long each phase of the last fit or update took. */
  get seconds(): Record<string, number> {
    return this.#parts.seconds;
  }

  /** Undefined for an id that is not in the graph. */
  clusterOf(id: string | number): number | undefined {
    return this.assignments[this.graph.indexOf(String(id))];
  }

  /** Undefined for an id that is not in the graph. */
  embeddingOf(id: string | number): Float32Array | undefined {
    const node = this.graph.indexOf(String(id));
    return node < 0 ? undefined : rowOf(this.embeddings, node);
  }

  /** The ids of a cluster's nodes. */
  membersOf(cluster: number): string[] {
    return this.graph.ids.filter((_, node) => this.assignments[node] === cluster);
  }

  /** Each node's posterior for each cluster, nodes × clusters. A row sums to 1. */
  softAssignments(): Matrix {
    return sharesOf(this.communities.posteriors, this.graph.nodeCount, this.clusterCount);
  }

  /**
   * Takes in new events and nodes without a refit. Cluster ids stay, late events are welcome, and
   * events that the model already has are passed over. If it fails, the model is as it was.
   * Calls that overlap run in turn.
   */
  async update(events: GraphInput, options: UpdateOptions = {}): Promise<UpdateSummary> {
    checkOptions('update', options, UPDATE_OPTIONS);
    const more = asGraph('update', events, this.graph.directed);
    return this.#turns.take(async () => {
      const { parts, summary, changes } = await updateModel(this.#parts, more, options);
      [this.#parts, this.#changes, this.#centres] = [parts, changes, undefined];
      return summary;
    });
  }

  /** JSON and arrays from which `TgcModel.restore` makes the same model. The arrays are not copies. */
  snapshot(): TgcSnapshot {
    return snapshotOf(this.#parts);
  }
}
