// The model. In each slice a node meets a member of its own community, or, with the chance
// `mixing`, anyone; in both cases in proportion to their activity. Between slices a node stays,
// goes with a large part of its community, or, with the chance `jump`, joins a random node's.
import { clusterSizes, countFlows, type Flow } from '@driftgraph/clustering';
import type { Labels, SlicedGraph } from './slices.ts';

/** What was counted in one slice. The arrays have an entry for each community. */
export interface SliceCounts {
  readonly sizes: Float64Array;
  readonly nodeCount: number;
  /** Each community's share of the link ends. */
  readonly shares: Float64Array;
  /** The weight of the links inside each community, of all links, and of those that cross. */
  readonly inside: Float64Array;
  readonly total: number;
  readonly crossing: number;
  /** The weight that would cross if all links were random. */
  readonly crossable: number;
  /** From the slice before. */
  readonly flows: Flow[];
}

interface SliceModel extends SliceCounts {
  /** How many times likelier a link is inside each community than between two. */
  readonly boosts: Float64Array;
  readonly jump: number;
  /** The chance to stay in each community, and the other ways to go, for a node that does not jump. */
  readonly stays: Float64Array;
  readonly exits: (Flow[] | undefined)[];
}

export interface BlockModel {
  readonly communityCount: number;
  readonly slices: readonly SliceModel[];
  /** The log likelihood of the links, less the price of the labels. */
  readonly score: number;
}

/** These many imagined links, or jumps, pull the rates of a slice towards those of all slices. */
const PRIOR_LINKS = 50;
const PRIOR_JUMPS = 2;
const PRIOR_ENDS = 10;
/** In nats: the price of stating one more way for nodes to go. */
const EXIT_COST = 3;
/**
 * Drawn labels are one of many equally good draws, so stating them exactly would cost too much.
 * They are charged at this rate, which is about the most that fitting noise can earn.
 */
export const LABEL_PRICE = 0.7;

export const sumOf = <T>(items: readonly T[], value: (item: T) => number): number =>
  items.reduce((sum, item) => sum + value(item), 0);

export const boostOf = (share: number, mixing: number): number => 1 + (1 / mixing - 1) / share;

/** The mixing of one slice, kept off 0, where one link would be proof, and 1, where none counts. */
export function mixingOf(crossing: number, crossable: number, overall: number): number {
  const mixing = (crossing + PRIOR_LINKS * overall) / (crossable + PRIOR_LINKS);
  return Math.max(0.01, Math.min(0.9, mixing));
}

function countSlice(graph: SlicedGraph, labels: Labels, slice: number, sizes: Float64Array) {
  const { sources, targets, weights, bounds } = graph;
  const communityOf = labels[slice];
  const [shares, inside] = [0, 1].map(() => new Float64Array(sizes.length));
  let [total, crossing] = [0, 0];
  for (let link = bounds[slice]; link < bounds[slice + 1]; link++) {
    const a = communityOf[sources[link]];
    const b = communityOf[targets[link]];
    shares[a] += weights[link];
    shares[b] += weights[link];
    total += weights[link];
    if (a === b) inside[a] += weights[link];
    else crossing += weights[link];
  }
  const nodeCount = sizes.reduce((sum, size) => sum + size, 0);
  let crossable = total;
  for (let id = 0; id < sizes.length; id++) {
    shares[id] = (shares[id] + (PRIOR_ENDS * sizes[id]) / nodeCount) / (2 * total + PRIOR_ENDS);
    crossable -= total * shares[id] ** 2;
  }
  const flows = slice > 0 ? countFlows(labels[slice - 1], communityOf) : [];
  return { sizes, nodeCount, shares, inside, total, crossing, crossable, flows };
}

export function countSlices(graph: SlicedGraph, labels: Labels): SliceCounts[] {
  const sizes = labels.map(clusterSizes);
  const length = Math.max(...sizes.map((list) => list.length));
  return sizes.map((list, slice) => {
    const padded = new Float64Array(length);
    padded.set(list);
    return countSlice(graph, labels, slice, padded);
  });
}

/** Tells the joint moves of a merge or a split from single jumps. */
function sortMoves({ flows, sizes, nodeCount }: SliceCounts) {
  const stays = new Float64Array(sizes.length).fill(1);
  const exits = new Array<Flow[] | undefined>(sizes.length).fill(undefined);
  let [jumps, chances] = [0, 0];
  for (const flow of flows) {
    const { from, to, nodes, fromTotal, toTotal } = flow;
    chances += nodes * (1 - sizes[from] / nodeCount);
    if (from === to) continue;
    const isJoint = nodes >= 3 && (5 * nodes >= fromTotal || 2 * nodes >= toTotal);
    if (isJoint || sizes[from] === 0) {
      exits[from] = [...(exits[from] ?? []), flow];
      stays[from] = Math.max(0, stays[from] - nodes / fromTotal);
    } else jumps += nodes;
  }
  return { stays, exits, jumps, chances };
}

function scoreSlice(slice: SliceModel, mixing: number): number {
  const { sizes, nodeCount, inside, boosts, jump, stays, exits, flows } = slice;
  let score = slice.total * Math.log(mixing);
  const newcomers = sizes.slice();
  for (const flow of flows) {
    const { from, to, nodes } = flow;
    const isExit = exits[from]?.includes(flow);
    const chance = from === to ? stays[from] : isExit ? nodes / flow.fromTotal : 0;
    score += LABEL_PRICE * nodes * Math.log((1 - jump) * chance + (jump * sizes[to]) / nodeCount);
    score -= isExit ? EXIT_COST : 0;
    newcomers[to] -= nodes;
  }
  sizes.forEach((size, id) => {
    if (size === 0) return;
    score +=
      inside[id] * Math.log(boosts[id]) + LABEL_PRICE * newcomers[id] * Math.log(size / nodeCount);
  });
  return score;
}

/** The rates that the labels imply. So the data sets how strongly slices are smoothed. */
export function estimateModel(graph: SlicedGraph, labels: Labels, leastJump = 0): BlockModel {
  const counts = countSlices(graph, labels);
  const moves = counts.map(sortMoves);
  const overallMixing =
    (sumOf(counts, (slice) => slice.crossing) + 0.5) /
    (sumOf(counts, (slice) => slice.crossable) + 1);
  const overallJump =
    (sumOf(moves, (slice) => slice.jumps) + 0.5) / (sumOf(moves, (slice) => slice.chances) + 10);
  let score = 0;
  const slices = counts.map((slice, index) => {
    const { stays, exits, jumps, chances } = moves[index];
    const mixing = mixingOf(slice.crossing, slice.crossable, overallMixing);
    const rate = (jumps + PRIOR_JUMPS) / (chances + PRIOR_JUMPS / overallJump);
    const model = {
      ...slice,
      boosts: slice.shares.map((share) => boostOf(share, mixing)),
      jump: Math.min(0.95, Math.max(leastJump, rate)),
      stays,
      exits,
    };
    score += scoreSlice(model, mixing);
    return model;
  });
  return { communityCount: counts[0].sizes.length, slices, score };
}
