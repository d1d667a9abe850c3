import { inSpans, type Work } from '@driftgraph/core/internal';
import { costOfRow } from '@driftgraph/temporal-graph/internal';
import type { BlockModel } from './block-model.ts';
import { contract } from './network.ts';
import { lookUp, membersOf, range } from './partition.ts';
import { Tally } from './tally.ts';

interface Merge {
  readonly a: number;
  readonly b: number;
  readonly weight: number;
  readonly gain: number;
}

/**
 * Merges blocks while the saving rises, the best disjoint pairs first. Each merge involves one of
 * `first`, or a block that came of one. Returns the blocks that grew.
 */
export function* mergeBlocks(
  model: BlockModel,
  first: Iterable<number> = range(model.sizes.length),
): Work<Set<number>> {
  const count = model.sizes.length;
  const ties = yield* contract(model.network, { labels: model.labels, count });
  const tally = new Tally(count);
  const grown = new Set<number>();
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

  for (let merges = yield* bestMerges([...first]); merges.length > 0; ) {
    const next = range(count);
    const isTaken = new Uint8Array(count);
    for (const { a, b, weight } of merges) {
      if (isTaken[a] || isTaken[b]) continue;
      model.absorb(a, b, weight);
      isTaken[a] = isTaken[b] = 1;
      next[b] = a;
      grown.add(a).delete(b);
    }
    homes = lookUp(next, homes);
    merges = yield* bestMerges([...new Set(merges.map(({ a }) => next[a]))]);
  }
  model.labels.set(lookUp(homes, model.labels));
  return grown;
}
