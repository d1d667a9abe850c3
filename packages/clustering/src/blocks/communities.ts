import { createMatrix, type Matrix, rowOf } from '@driftgraph/core';
import type { Work } from '@driftgraph/core/internal';
import type { StaticGraph } from '@driftgraph/temporal-graph';
import { BlockModel } from './block-model.ts';
import type { Partition } from './partition.ts';
import { assignmentsOf, confidenceOf, fillShares, type Posteriors } from './posteriors.ts';

/** One of the nested partitions that the ties support. */
export interface Level {
  /** Each node's community. */
  readonly assignments: Int32Array;
  readonly clusterCount: number;
  /** The nats that it saves in describing the graph, for each tie. */
  readonly saving: number;
  /** The share of the ties' weight that lies within its communities, and what chance would put there. */
  readonly inside: number;
  readonly insideByChance: number;
}

/** Arrays are in the order of the graph's ids. */
export interface Communities {
  /** Each node's community at the chosen level. After a fit, community 0 is the largest. */
  readonly assignments: Int32Array;
  /** The posterior probability of each node's community. */
  readonly confidence: Float32Array;
  readonly clusterCount: number;
  /** The coarsest first. Each community lies within one of the level before. */
  readonly levels: readonly Level[];
  /** The place of the chosen level. */
  readonly level: number;
  /** False if no partition describes the graph more briefly than its degrees alone do. */
  readonly hasStructure: boolean;
  /** The parts with no path to the largest, and their nodes. */
  readonly strays: { readonly parts: number; readonly nodes: number };
  readonly posteriors: Posteriors;
  /** True if the chosen level is the one that saves the most, so that the saving may split and merge it. */
  readonly savesMost: boolean;
  /** How many events the last search of the whole graph saw. */
  readonly searchedEvents: number;
}

export function* describeLevels(network: StaticGraph, partitions: Partition[]): Work<Level[]> {
  const ties = network.offsets[network.nodeCount] / 2;
  const levels: Level[] = [];
  for (const partition of partitions) {
    const model = yield* BlockModel.of(network, partition);
    levels.push({
      assignments: partition.labels,
      clusterCount: partition.count,
      saving: ties && model.saving() / ties,
      inside: 1 - (model.between / model.total || 0),
      insideByChance: 1 - (model.chanceBetween / model.total || 0),
    });
  }
  return levels;
}

export const chosenOf = ({ assignments, clusterCount }: Communities): Partition => ({
  labels: assignments,
  count: clusterCount,
});

export function communitiesOf(
  parts: Omit<Communities, 'assignments' | 'confidence' | 'clusterCount'>,
): Communities {
  const { posteriors, levels, level } = parts;
  const { clusterCount } = levels[level];
  return {
    ...parts,
    assignments: assignmentsOf(posteriors),
    confidence: confidenceOf(posteriors),
    clusterCount,
  };
}

/** Each node's posterior for each community, nodes × communities. */
export function sharesOf(posteriors: Posteriors, nodeCount: number, clusterCount: number): Matrix {
  const table = createMatrix(nodeCount, clusterCount);
  for (let node = 0; node < nodeCount; node++) fillShares(posteriors, node, rowOf(table, node));
  return table;
}
