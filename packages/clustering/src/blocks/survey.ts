import type { Matrix, Random } from '@driftgraph/core';
import type { Work } from '@driftgraph/core/internal';
import { type Arrangement, partNetworksOf, rowsOf } from './arrange.ts';
import { BlockModel } from './block-model.ts';
import { divide } from './divide.ts';
import { findBlocks } from './faint-blocks.ts';
import { nodesWhere, type Partition, restrict, sizesOf } from './partition.ts';

/** A network with the blocks that save the most, from which every level is made. */
export interface Survey extends Pick<Arrangement, 'network' | 'parts'> {
  readonly blocks: Partition;
  readonly features?: Matrix;
  readonly embed?: () => Promise<Matrix>;
}

export function straysOf(parts: Partition): { parts: number; nodes: number } {
  return { parts: parts.count - 1, nodes: parts.labels.length - sizesOf(parts)[0] };
}

export function* surveyNetwork(
  { network, parts, groups }: Arrangement,
  { random, threads }: { random: Random; threads?: number },
): Work<Survey> {
  const blocks = yield* divide(partNetworksOf(network), parts, (part, nodes) =>
    findBlocks(part, random, { groups: restrict(groups, nodes), threads }),
  );
  return { network, parts, blocks };
}

/** The survey of some of the nodes, which make up whole parts. */
export function* restrictSurvey(survey: Survey, nodes: Int32Array): Work<Survey> {
  if (nodes.length === survey.network.nodeCount) return survey;
  const { network, parts, blocks, features, embed } = survey;
  return {
    network: yield* partNetworksOf(network)(nodes),
    parts: restrict(parts, nodes),
    blocks: restrict(blocks, nodes),
    features: features && rowsOf(features, nodes),
    embed: embed && (async () => rowsOf(await embed(), nodes)),
  };
}

/**
 * The test of structure: some part has blocks, or the two largest parts are further apart than
 * chance would leave them. Any sparse graph has a crowd of tiny parts, so those prove nothing.
 */
export function* hasStructure({ network, parts, blocks }: Survey): Work<boolean> {
  if (blocks.count > parts.count) return true;
  if (parts.count < 2) return false;
  const nodes = nodesWhere(network.nodeCount, (node) => parts.labels[node] < 2);
  const both = yield* partNetworksOf(network)(nodes);
  return (yield* BlockModel.of(both, restrict(parts, nodes))).saving() > 0;
}
