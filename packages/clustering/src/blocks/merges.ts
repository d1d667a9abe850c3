import { inSpans, type Work } from '@driftgraph/core/internal';
import { costOfRow } from '@driftgraph/temporal-graph/internal';
import type { BlockModel } from './block-model.ts';
import { contract } from './network.ts';
import { lookUp, membersOf, nodesWhere, range } from './partition.ts';
import { Tally } from './tally.ts';

interface Merge {
  readonly a: number;
  readonly b: number;
  readonly weight: number;
  readonly gain: number;
}

/**
 * Merges blocks while the saving rises, the best disjoint pairs first. Each merge involves the block
 * of one of the nodes, or a block that came of one. Returns 1 for each block that grew.
 */
export function* mergeBlocks(model: BlockModel, nodes: Int32Array): Work<Uint8Array> {
  const { labels, network } = model;
  const count = model.sizes.length;
  const tally = new Tally(count);
  const [isInvolved, grown] = [new Uint8Array(count), new Uint8Array(count)];
  for (let i = 0; i < nodes.length; i++) isInvolved[labels[nodes[i]]] = 1;
  const tiesOfInvolved = () =>
    contract(network, { labels, count }, (block) => isInvolved[block] === 1);
  let ties = yield* tiesOfInvolved();
  let homes = range(count);

  function* bestMerges(blocks: number[]): Work<Merge[]> {
    const gainOf = model.mergeGains();
    const { starts, nodes: parts } = membersOf({ labels: homes, count });
    const merges: Merge[] = [];
    const offerBest = (a: number) => {
      for (let i = starts[a]; i < starts[a + 1]; i++) tally.addTies(ties, parts[i], homes);
      let [b, gain] = [a, 0];
      for (let i = 0; i < tally.count; i++) {
        const other = tally.blocks[i];
        const found = other === a ? 0 : gainOf(a, other, tally.sums[other]);
        if (found <= gain) continue;
        b = other;
        gain = found;
      }
      if (b !== a) merges.push({ a, b, weight: tally.sums[b], gain });
      tally.clear();
    };
    yield* inSpans(
      blocks.length,
      (from, to) => blocks.slice(from, to).forEach(offerBest),
      costOfRow(ties),
    );
    return merges.sort((x, y) => y.gain - x.gain);
  }

  const first = [...nodesWhere(count, (block) => isInvolved[block] === 1)];
  for (let merges = yield* bestMerges(first); merges.length > 0; ) {
    const next = range(count);
    const isTaken = new Uint8Array(count);
    let lacksTies = false;
    for (const { a, b, weight } of merges) {
      if (isTaken[a] || isTaken[b]) continue;
      model.absorb(a, b, weight);
      lacksTies ||= !isInvolved[b];
      isTaken[a] = isTaken[b] = isInvolved[b] = grown[a] = 1;
      next[b] = a;
    }
    homes = lookUp(next, homes);
    if (lacksTies) ties = yield* tiesOfInvolved();
    merges = yield* bestMerges([...new Set(merges.map(({ a }) => next[a]))]);
  }
  for (let node = 0; node < labels.length; node++) labels[node] = homes[labels[node]];
  return grown;
}
