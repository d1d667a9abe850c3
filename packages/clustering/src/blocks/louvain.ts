// The Louvain method (Blondel et al., 2008). It only proposes: the block model's score decides.
import type { Random } from '@driftgraph/core';
import type { Work } from '@driftgraph/core/internal';
import type { StaticGraph } from '@driftgraph/temporal-graph';
import { type MoveOptions, raiseModularity } from './modularity-moves.ts';
import { contract, sumByBlock, sumOf } from './network.ts';
import { coarsen, type Partition } from './partition.ts';

/** The first round, in each of a network's parts as if it were alone. */
export function firstGroups(
  pairs: StaticGraph,
  parts: Partition,
  random: Random,
  threads?: number,
): Work<Partition> {
  const scales = sumByBlock(pairs.degrees, parts).map((volume) => (volume || 1) ** -0.5);
  const masses = new Float64Array(pairs.nodeCount);
  for (let node = 0; node < masses.length; node++) {
    masses[node] = pairs.degrees[node] * scales[parts.labels[node]];
  }
  return raiseModularity(pairs, masses, 1, random, { threads });
}

export interface LouvainOptions extends MoveOptions {
  /** Those of the first round, if it has been done. */
  readonly groups?: Partition;
  /** Sees each round's blocks with the weight inside each, and may end the rounds. */
  readonly goesOn?: (blocks: Partition, inside: Float64Array) => boolean;
}

export function* louvain(
  pairs: StaticGraph,
  resolution: number,
  random: Random,
  { groups: first, goesOn, ...moves }: LouvainOptions = {},
): Work<Partition> {
  let [graph, masses] = [pairs, pairs.degrees];
  const price = resolution / sumOf(masses);
  let groups = first ?? (yield* raiseModularity(graph, masses, price, random, moves));
  let partition = groups;
  while (groups.count < graph.nodeCount) {
    [graph, masses] = [yield* contract(graph, groups), sumByBlock(masses, groups)];
    if (
      goesOn?.(
        partition,
        masses.map((mass, block) => (mass - graph.degrees[block]) / 2),
      ) === false
    )
      break;
    groups = yield* raiseModularity(graph, masses, price, random, moves);
    partition = coarsen(partition, groups);
  }
  return partition;
}
