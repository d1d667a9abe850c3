import type { Matrix, Random } from '@driftgraph/core';
import { inSpans, type Work } from '@driftgraph/core/internal';
import type { StaticGraph } from '@driftgraph/temporal-graph';
import { inRows } from '@driftgraph/temporal-graph/internal';
import { partNetworksOf, rowsOf } from './arrange.ts';
import { BlockModel } from './block-model.ts';
import { precisionsOf } from './dispersion.ts';
import { featureEvidence } from './feature-evidence.ts';
import { Mover } from './mover.ts';
import { sweep } from './moves.ts';
import {
  compact,
  lookUp,
  membersOf,
  nodesOf,
  nodesWhere,
  type Partition,
  parentsOf,
  range,
  sizesOf,
} from './partition.ts';
import { addShare, certainPosteriors, copyShares, type Posteriors, SLOTS } from './posteriors.ts';

const BURN_IN = 5;
const SAMPLES = 20;

/** What is known of the nodes beside their ties, a row for each. */
export interface Descriptions {
  readonly features?: Matrix;
  /** It was made from the ties, so it speaks in their place. */
  readonly embedding?: Matrix;
}

function selectDescriptions(
  { features, embedding }: Descriptions,
  nodes: Int32Array,
): Descriptions {
  const select = (matrix?: Matrix) => matrix && rowsOf(matrix, nodes);
  return { features: select(features), embedding: select(embedding) };
}

/** Those of `nodes` that are in doubt, or that have left their first slot's block, or have a neighbour that has. */
function* unsettled(
  { network, labels }: BlockModel,
  { clusters }: Posteriors,
  nodes: Int32Array,
  doubtful: Int32Array,
): Work<Int32Array> {
  const { offsets, neighbours } = network;
  const isUnsettled = new Uint8Array(labels.length);
  for (let i = 0; i < doubtful.length; i++) isUnsettled[doubtful[i]] = 1;
  yield* inRows(network, (first, end) => {
    for (let node = first; node < end; node++) {
      if (labels[node] === clusters[SLOTS * node]) continue;
      isUnsettled[node] = 1;
      for (let entry = offsets[node]; entry < offsets[node + 1]; entry++)
        isUnsettled[neighbours[entry]] = 1;
    }
  });
  return lookUp(
    nodes,
    nodesWhere(nodes.length, (i) => isUnsettled[nodes[i]] === 1),
  );
}

/** Averages each node's posterior given the others over Gibbs sweeps. Its first slot keeps its present block. */
export function* samplePosteriors(
  model: BlockModel,
  { features, embedding }: Descriptions,
  random: Random,
  first: Int32Array = range(model.labels.length),
): Work<Posteriors> {
  yield;
  const posteriors = certainPosteriors(model.labels);
  yield;
  const mover = new Mover(model);
  mover.precisions = embedding ? new Float32Array(model.labels.length) : yield* precisionsOf(model);
  const matrices = [features, embedding].filter((matrix) => matrix !== undefined);
  let doubtful = first;
  for (let round = 0; round < BURN_IN; round++) {
    const partition = { labels: model.labels, count: model.sizes.length };
    const sources = matrices.map((matrix) => featureEvidence(matrix, partition, random));
    if (sources.length > 0) {
      mover.evidence = (node, block) =>
        sources.reduce((sum, source) => sum + source(node, block), 0);
    }
    doubtful = yield* sweep(mover, sources.length > 0 ? first : doubtful, random);
  }
  const { shares } = posteriors;
  const visits = new Uint8Array(model.labels.length);
  const observe = (node: number) => {
    if (visits[node]++ === 0) shares[SLOTS * node] = 0;
    for (let i = 0; i < mover.tally.count; i++) {
      if (mover.scores[i] > 0)
        addShare(posteriors, node, mover.tally.blocks[i], mover.scores[i] / SAMPLES);
    }
  };
  doubtful = matrices.length > 0 ? first : yield* unsettled(model, posteriors, first, doubtful);
  for (let round = 0; round < SAMPLES; round++) {
    doubtful = yield* sweep(mover, doubtful, random, observe);
  }
  // A node that became certain would have stayed so.
  yield* inSpans(first.length, (from, to) => {
    for (let i = from; i < to; i++)
      addShare(posteriors, first[i], model.labels[first[i]], 1 - visits[first[i]] / SAMPLES);
  });
  return posteriors;
}

/** Puts each node in its likeliest block, unless `sizes` are given and it is the last in its own. */
export function chooseLikeliest({ clusters, shares }: Posteriors, sizes?: Int32Array): void {
  for (let own = 0; own < clusters.length; own += SLOTS) {
    let best = own;
    for (let slot = own + 1; slot < own + SLOTS; slot++)
      if (shares[slot] > shares[best]) best = slot;
    if (best === own || sizes?.[clusters[own]] === 1) continue;
    if (sizes) {
      sizes[clusters[own]]--;
      sizes[clusters[best]]++;
    }
    [clusters[own], clusters[best]] = [clusters[best], clusters[own]];
    [shares[own], shares[best]] = [shares[best], shares[own]];
  }
}

/** The posteriors of a partition's blocks. Each of `parts` is a model of its own. */
export function* posteriorsOf(
  network: StaticGraph,
  blocks: Partition,
  parts: Partition,
  descriptions: Descriptions,
  random: Random,
): Work<Posteriors> {
  yield;
  const posteriors = certainPosteriors(blocks.labels);
  yield;
  const members = membersOf(parts);
  const subnetwork = partNetworksOf(network);
  const blockCounts = sizesOf(parentsOf(blocks, parts));
  for (let part = 0; part < parts.count; part++) {
    if (blockCounts[part] < 2) continue;
    const nodes = nodesOf(members, part);
    const names = lookUp(blocks.labels, nodes);
    const local = compact(names);
    yield;
    const nameOf = parentsOf(local, { labels: names, count: blocks.count }).labels;
    const ties = yield* subnetwork(nodes);
    const rows = selectDescriptions(descriptions, nodes);
    const model = yield* BlockModel.of(ties, local);
    copyShares(yield* samplePosteriors(model, rows, random), posteriors, nodes, nameOf);
    yield;
  }
  return posteriors;
}
