import { type Matrix, type Random, selectRows } from '@driftgraph/core';
import type { StaticGraph } from '@driftgraph/temporal-graph';
import { connectedComponents } from '@driftgraph/temporal-graph';
import { BlockModel } from './block-model.ts';
import { dispersionOf } from './dispersion.ts';
import { divide } from './divide.ts';
import { findBlocks } from './faint-blocks.ts';
import { subnetworksOf } from './network.ts';
import { numberBySize, type Partition, range, restrict, sizesOf } from './partition.ts';
import type { Work } from './work.ts';

/** A network with the blocks that save the most, from which every level is made. */
export interface Survey {
  readonly network: StaticGraph;
  /** The connected components, the largest first. No community spans two. */
  readonly parts: Partition;
  readonly blocks: Partition;
  readonly features?: Matrix;
  readonly embed?: () => Promise<Matrix>;
}

export const partsOf = (network: StaticGraph): Partition =>
  numberBySize(connectedComponents(network));

export function straysOf(parts: Partition): { parts: number; nodes: number } {
  return { parts: parts.count - 1, nodes: parts.labels.length - sizesOf(parts)[0] };
}

export function* surveyNetwork(network: StaticGraph, random: Random): Work<Survey> {
  const parts = partsOf(network);
  const blocks = yield* divide(network, parts, (part) => findBlocks(part, random));
  return { network, parts, blocks };
}

/** The survey of some of the nodes, which make up whole parts. */
export function restrictSurvey(survey: Survey, nodes: Int32Array): Survey {
  if (nodes.length === survey.network.nodeCount) return survey;
  const { network, parts, blocks, features, embed } = survey;
  return {
    network: subnetworksOf(network)(nodes),
    parts: restrict(parts, nodes),
    blocks: restrict(blocks, nodes),
    features: features && selectRows(features, nodes),
    embed: embed && (async () => selectRows(await embed(), nodes)),
  };
}

/**
 * The test of structure: some part has blocks, or the two largest parts are further apart than
 * chance would leave them. Any sparse graph has a crowd of tiny parts, so those prove nothing.
 */
export function hasStructure({ network, parts, blocks }: Survey): boolean {
  if (blocks.count > parts.count) return true;
  if (parts.count < 2) return false;
  const nodes = range(network.nodeCount).filter((node) => parts.labels[node] < 2);
  const both = subnetworksOf(network)(nodes);
  return new BlockModel(both, restrict(parts, nodes), dispersionOf(both)).saving() > 0;
}
