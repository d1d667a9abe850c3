import type { Backbone, TrainingLog } from '@driftgraph/backbone';
import { type ClusterCountChoice, softAssignments } from '@driftgraph/clustering';
import { type Matrix, rowOf } from '@driftgraph/core';
import type { TemporalGraph } from '@driftgraph/temporal-graph';
import type { ModelParts } from './model-parts.ts';
import type { TgcSettings } from './options.ts';
import { partsOf, snapshotOf, type TgcSnapshot } from './snapshot.ts';
import { type UpdateOptions, type UpdateSummary, updateModel } from './update.ts';

/** The communities of a graph. Arrays and rows are in the order of `graph.ids`. */
export class TgcModel {
  #parts: ModelParts;

  /** Use `fitTgc` or `TgcModel.restore`. */
  constructor(parts: ModelParts) {
    this.#parts = parts;
  }

  /** The model of a snapshot. To `update` it, give the backbone that it was fitted with. */
  static restore(snapshot: TgcSnapshot, backbone?: Backbone): TgcModel {
    return new TgcModel({ ...partsOf(snapshot), backbone });
  }

  get graph(): TemporalGraph {
    return this.#parts.graph;
  }

  get embeddings(): Matrix {
    return this.#parts.embeddings;
  }

  /** Each node's cluster. After a fit, cluster 0 is the largest. */
  get assignments(): Int32Array {
    return this.#parts.grouping.assignments;
  }

  /** Each node's share in its own cluster, from 0 to 1. */
  get confidence(): Float32Array {
    return this.#parts.grouping.confidence;
  }

  get centres(): Matrix {
    return this.#parts.grouping.centres;
  }

  get clusterCount(): number {
    return this.centres.rows;
  }

  /** The evidence for each number of clusters, where the model chose it. */
  get choice(): ClusterCountChoice | undefined {
    return this.#parts.choice;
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

  /** Each node's share in each cluster, nodes × clusters. A row sums to 1. */
  softAssignments(): Matrix {
    return softAssignments(this.embeddings, this.graph, this.#parts.grouping);
  }

  /**
   * Takes in new events and nodes without a refit. Cluster ids stay, late events are welcome, and
   * events that the model already has are passed over. If it fails, the model is as it was.
   */
  async update(events: TemporalGraph, options: UpdateOptions = {}): Promise<UpdateSummary> {
    const { parts, summary } = await updateModel(this.#parts, events, options);
    this.#parts = parts;
    return summary;
  }

  /** JSON and arrays from which `TgcModel.restore` makes the same model. The arrays are not copies. */
  snapshot(): TgcSnapshot {
    return snapshotOf(this.#parts);
  }
}
