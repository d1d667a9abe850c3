import { countSlices, type SliceCounts } from './block-model.ts';
import { type PairCounts, type Prices, testPair } from './pair-test.ts';
import { isSilent } from './silence.ts';
import type { Labels, SlicedGraph } from './slices.ts';

/** For each two communities that touch, the weight between them and their switches, by slice. */
function countContacts(graph: SlicedGraph, labels: Labels, slices: SliceCounts[]) {
  const { sources, targets, weights, bounds, sliceCount } = graph;
  const count = slices[0].sizes.length;
  const contacts = new Map<number, { a: number; b: number; cuts: number[]; switches: number[] }>();
  const contactOf = (one: number, other: number) => {
    const a = Math.min(one, other);
    const b = Math.max(one, other);
    let contact = contacts.get(a * count + b);
    if (!contact) {
      contact = { a, b, cuts: new Array(sliceCount).fill(0), switches: [] };
      contacts.set(a * count + b, contact);
    }
    return contact;
  };
  labels.forEach((communityOf, slice) => {
    for (let link = bounds[slice]; link < bounds[slice + 1]; link++) {
      const a = communityOf[sources[link]];
      const b = communityOf[targets[link]];
      if (a !== b) contactOf(a, b).cuts[slice] += weights[link];
    }
    for (const { from, to, nodes } of slices[slice].flows) {
      if (from === to) continue;
      const { switches } = contactOf(from, to);
      switches[slice] = (switches[slice] ?? 0) + nodes;
    }
  });
  return [...contacts.values()];
}

/** That a community has no links for a while is no reason to merge it. */
const isAway = ({ shares, sizes, total, nodeCount }: SliceCounts, id: number) =>
  isSilent(2 * total * shares[id], (2 * total * sizes[id]) / nodeCount);

function judgePairs(graph: SlicedGraph, labels: Labels, prices: Prices) {
  const slices = countSlices(graph, labels);
  const incomers = slices.map(({ sizes, flows }) => {
    const counts = sizes.slice();
    for (const { from, to, nodes } of flows) if (from === to) counts[to] -= nodes;
    return counts;
  });
  return countContacts(graph, labels, slices).flatMap(({ a, b, cuts, switches }) => {
    const pairs = slices.map((slice, index): PairCounts | undefined => {
      const { sizes, shares, inside, total } = slice;
      if (sizes[a] === 0 || sizes[b] === 0) return undefined;
      const randomCut = 2 * total * shares[a] * shares[b];
      return {
        sizes: [sizes[a], sizes[b]],
        shares: [shares[a], shares[b]],
        inside: [inside[a], inside[b]],
        cut: cuts[index],
        randomCut,
        otherCut: slice.crossing - cuts[index],
        otherRandomCut: Math.max(0, slice.crossable - randomCut),
        switches: switches[index] ?? 0,
        arrivals: incomers[index][a] + incomers[index][b] - (switches[index] ?? 0),
      };
    });
    const { apart, overApart } = testPair(pairs, prices);
    const joined = [...pairs.keys()].filter(
      (slice) =>
        pairs[slice] && !apart[slice] && !isAway(slices[slice], a) && !isAway(slices[slice], b),
    );
    return joined.length > 0 ? [{ a, b, joined, gain: overApart }] : [];
  });
}

/** Joins communities in the slices where the links do not tell them apart, the clearest cases first. */
export function mergeCommunities(graph: SlicedGraph, labels: Labels, prices: Prices): void {
  for (;;) {
    const merges = judgePairs(graph, labels, prices).sort((x, y) => y.gain - x.gain);
    if (merges.length === 0) return;
    const renamings = labels.map(() => new Map<number, number>());
    const touched = new Set<number>();
    for (const { a, b, joined } of merges) {
      if (touched.has(a) || touched.has(b)) continue;
      touched.add(a).add(b);
      for (const slice of joined) renamings[slice].set(b, a);
    }
    renamings.forEach((renaming, slice) => {
      if (renaming.size > 0) labels[slice] = labels[slice].map((id) => renaming.get(id) ?? id);
    });
  }
}
