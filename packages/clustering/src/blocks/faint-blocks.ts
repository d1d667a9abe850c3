// Where blocks are faint, very many partitions are nearly as good as the best. The evidence for blocks
// is that of all of them together, and can be strong though no single one saves anything.
import type { Random } from '@driftgraph/core';
import type { Work } from '@driftgraph/core/internal';
import type { StaticGraph } from '@driftgraph/temporal-graph';
import { BlockModel } from './block-model.ts';
import { louvain } from './louvain.ts';
import { Mover } from './mover.ts';
import { climb, sweep } from './moves.ts';
import { oneBlock, type Partition, range } from './partition.ts';
import { mergeDown } from './resize.ts';
import { type SearchOptions, searchBlocks } from './search.ts';

/** Each number of blocks gets the sweeps that see about so many ties, within these bounds. */
const TIES_FOR_SWEEPS = 400_000;
const FEWEST_SWEEPS = 2;
const MOST_SWEEPS = 12;
const KEPT_AT_EACH_MERGE = 0.85;
/** The search ends once the evidence has stayed below a positive best for this many merges. */
const PATIENCE = 3;

/** Below a nat for each node, the doubt about the labels is worth as much as the saving. */
export const isFaint = (saving: number, nodeCount: number): boolean => saving < nodeCount;

/**
 * Samples, and returns a lower bound on the log Bayes factor for the blocks: a sample's saving, and the
 * entropy of each node given the others. The later half of the sweeps are averaged.
 */
function* sampleEvidence(model: BlockModel, sweeps: number, random: Random): Work<number> {
  const mover = new Mover(model);
  const nodes = range(model.labels.length);
  const counted = Math.ceil(sweeps / 2);
  let sum = 0;
  const addEntropy = () => {
    sum += mover.entropy();
  };
  for (let left = sweeps; left > 0; left--) {
    yield* sweep(mover, nodes, random, left <= counted ? addEntropy : undefined);
    if (left <= counted) sum += model.saving();
  }
  return sum / counted;
}

/** The blocks with the most evidence that can be found, or none if there is none. */
export function* findBlocks(
  network: StaticGraph,
  random: Random,
  options?: SearchOptions,
): Work<Partition | undefined> {
  const { nodeCount, offsets } = network;
  const found = yield* searchBlocks(network, random, options);
  const saving = found?.saving() ?? 0;
  let best = found?.partition;
  if (!isFaint(saving, nodeCount)) return best;

  const sweeps = Math.min(
    Math.max(Math.round((2 * TIES_FOR_SWEEPS) / offsets[nodeCount]), FEWEST_SWEEPS),
    MOST_SWEEPS,
  );
  let most = found ? Math.max(yield* sampleEvidence(found, sweeps, random), saving) : 0;
  let sampled: BlockModel | undefined;
  let partition = yield* louvain(network, 1, random);
  for (let waited = 0; partition.count > 1 && waited < PATIENCE; ) {
    const model = yield* BlockModel.of(network, partition);
    const evidence = yield* sampleEvidence(model, sweeps, random);
    if (evidence > most) [most, sampled, waited] = [evidence, model, 0];
    else if (sampled) waited++;
    partition = yield* mergeDown(
      network,
      model.partition,
      oneBlock(nodeCount),
      Math.max(Math.floor(KEPT_AT_EACH_MERGE * model.count), 1),
    );
  }
  if (sampled) {
    yield* climb(sampled, range(nodeCount));
    best = sampled.count > 1 ? sampled.partition : best;
  }
  return best;
}
