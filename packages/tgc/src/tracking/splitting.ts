import type { Random } from '@driftgraph/core';
import { bisect } from './bisect.ts';
import { countSlices, type SliceCounts, sumOf } from './block-model.ts';
import { createLinks, type Links, renumber, sliceLinks } from './links.ts';
import { type PairCounts, testPair } from './pair-test.ts';
import type { Labels, SlicedGraph } from './slices.ts';

/** One community through time. Its links in slice `s` run from `bounds[s]` up to `bounds[s + 1]`. */
interface Community {
  readonly id: number;
  readonly links: Links;
  readonly bounds: number[];
  /** For each slice. */
  readonly members: number[][];
}

/** Sparser links cannot pay for a split. */
const LEAST_LINKS_PER_NODE = 1.25;
/** Real communities have cliques inside, which splits must not chase: modularity at this resolution has to rise. */
const FINEST_RESOLUTION = 3;
/** A rough cut need only be promising: it is polished, and merged again unless it pays in full. */
const TRIAL_PRICES = { entering: 0.55, changing: 0.55 };

function gatherCommunities(graph: SlicedGraph, labels: Labels, count: number): Community[] {
  const { sources, targets, weights, bounds } = graph;
  const lists = Array.from({ length: count }, () => ({
    inside: [] as number[],
    bounds: [0],
    members: labels.map((): number[] => []),
  }));
  labels.forEach((communityOf, slice) => {
    for (let link = bounds[slice]; link < bounds[slice + 1]; link++) {
      const id = communityOf[sources[link]];
      if (id === communityOf[targets[link]]) lists[id].inside.push(link);
    }
    for (const list of lists) list.bounds.push(list.inside.length);
    for (let node = 0; node < communityOf.length; node++) {
      if (communityOf[node] >= 0) lists[communityOf[node]].members[slice].push(node);
    }
  });
  return lists.map(({ inside, bounds, members }, id) => {
    const links = createLinks(inside.length);
    inside.forEach((link, index) => {
      links.sources[index] = sources[link];
      links.targets[index] = targets[link];
      links.weights[index] = weights[link];
    });
    return { id, links, bounds, members };
  });
}

/** Stretches of 1, 3, 6, 12 and so on slices, the longer ones overlapping, and all of time. */
function* stretchesOf(sliceCount: number): Generator<[number, number]> {
  for (let length = 1; length < sliceCount; length = length === 1 ? 3 : 2 * length) {
    for (let to = sliceCount; to > length; to -= Math.max(length / 2, Math.min(length, 3)))
      yield [to - length, to];
    yield [0, length];
  }
  yield [0, sliceCount];
}

class Splitter {
  readonly #labels: Labels;
  readonly #slices: SliceCounts[];
  readonly #random: Random;
  /** For each node, 1 if it would leave. */
  readonly #sides: Uint8Array;
  readonly #scratch: Int32Array;

  constructor(labels: Labels, slices: SliceCounts[], random: Random) {
    this.#labels = labels;
    this.#slices = slices;
    this.#random = random;
    this.#sides = new Uint8Array(labels[0].length);
    this.#scratch = new Int32Array(labels[0].length);
  }

  #countPair({ id, links, bounds, members }: Community, slice: number): PairCounts | undefined {
    const sides = this.#sides;
    const { shares, total, crossing, crossable } = this.#slices[slice];
    // The links with none, one and two of their ends among the leavers.
    const weights = [0, 0, 0];
    for (let link = bounds[slice]; link < bounds[slice + 1]; link++) {
      weights[sides[links.sources[link]] + sides[links.targets[link]]] += links.weights[link];
    }
    let [leavers, arrivals] = [0, 0];
    const before = this.#labels[Math.max(0, slice - 1)];
    for (const node of members[slice]) {
      leavers += sides[node];
      if (before[node] !== id) arrivals++;
    }
    const size = members[slice].length;
    if (leavers === 0 || leavers === size) return undefined;
    const [first, cut, second] = weights;
    const part = (2 * second + cut + leavers / size) / (2 * (first + cut + second) + 1);
    return {
      sizes: [size - leavers, leavers],
      shares: [shares[id] * (1 - part), shares[id] * part],
      inside: [first, second],
      cut,
      randomCut: 2 * total * shares[id] ** 2 * part * (1 - part),
      otherCut: crossing,
      otherRandomCut: crossable,
      switches: 0,
      arrivals,
    };
  }

  /** Judges the departure of `leavers` on the slices from `from` to `to` − 1. */
  #judge(community: Community, leavers: Int32Array, from: number, to: number) {
    for (const node of leavers) this.#sides[node] = 1;
    const pairs = Array.from({ length: to - from }, (_, i) => this.#countPair(community, from + i));
    for (const node of leavers) this.#sides[node] = 0;
    const { apart, overTogether } = testPair(pairs, TRIAL_PRICES);
    const slices = [...apart.keys()].filter((i) => apart[i]);

    const rise = sumOf(
      slices,
      (i) => FINEST_RESOLUTION * (pairs[i]?.randomCut ?? 0) - (pairs[i]?.cut ?? 0),
    );
    return { community, leavers, slices, gain: rise > 0 ? overTogether : 0 };
  }

  /** The best way to cut the community in two, from the links of any one stretch of time. */
  propose(community: Community) {
    const { bounds, members } = community;
    let best: { leavers: Int32Array; gain: number } | undefined;
    for (const [from, to] of stretchesOf(members.length)) {
      const least = LEAST_LINKS_PER_NODE * Math.max(4, members[to - 1].length);
      if (bounds[to] - bounds[from] < least) continue;
      const links = renumber(sliceLinks(community.links, bounds[from], bounds[to]), this.#scratch);
      const sides = bisect(links, links.nodes.length, this.#random);
      const leavers = links.nodes.filter((_, node) => sides[node] === 1);
      const proposal = this.#judge(community, leavers, from, to);
      if (proposal.gain > (best?.gain ?? 0)) best = proposal;
    }
    return best ? [this.#judge(community, best.leavers, 0, members.length)] : [];
  }
}

/** Cuts communities in two in the slices where the links call for it. Says whether any was cut. */
export function splitCommunities(
  graph: SlicedGraph,
  labels: Labels,
  mostClusters: number,
  random: Random,
): boolean {
  const counts = countSlices(graph, labels);
  const room = counts.map(({ sizes }) => mostClusters - sizes.filter(Boolean).length);
  if (room.every((free) => free <= 0)) return false;
  const firstUnused = counts[0].sizes.length;
  const splitter = new Splitter(labels, counts, random);
  const proposals = gatherCommunities(graph, labels, firstUnused)
    .flatMap((community) => splitter.propose(community))
    .filter(({ gain }) => gain > 0)
    .sort((a, b) => b.gain - a.gain);
  let hasSplit = false;
  proposals.forEach(({ community, leavers, slices }, index) => {
    for (const slice of slices) {
      if (room[slice]-- <= 0) continue;
      hasSplit = true;
      for (const node of leavers) {
        if (labels[slice][node] === community.id) labels[slice][node] = firstUnused + index;
      }
    }
  });
  return hasSplit;
}
