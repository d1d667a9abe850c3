import type { Contingency } from './contingency.ts';

/** Overlaps this much rarer than the likeliest one cannot change a float64 sum. */
const NEGLIGIBLE = 1e-20;

function entropy(sizes: number[], total: number): number {
  return sizes.reduce((sum, size) => sum - (size / total) * Math.log(size / total), 0);
}

/** What an overlap between a class of `a` items and a cluster of `b` adds to the information. */
function information(overlap: number, a: number, b: number, total: number): number {
  return overlap === 0 ? 0 : (overlap / total) * Math.log((overlap * total) / (a * b));
}

/**
 * The mean of `information` over the hypergeometric overlap of two random sets. Walking out from
 * the mode by ratios of probabilities needs no factorials, and skips the tails.
 */
function expectedInformation(a: number, b: number, total: number): number {
  const ratio = (k: number) => ((a - k) * (b - k)) / ((k + 1) * (total - a - b + k + 1));
  const mode = Math.floor(((a + 1) * (b + 1)) / (total + 2));
  let mass = 1;
  let sum = information(mode, a, b, total);
  for (let k = mode + 1, weight = 1; k <= Math.min(a, b) && weight > NEGLIGIBLE; k++) {
    weight *= ratio(k - 1);
    mass += weight;
    sum += weight * information(k, a, b, total);
  }
  for (let k = mode - 1, weight = 1; k >= Math.max(0, a + b - total) && weight > NEGLIGIBLE; k--) {
    weight /= ratio(k);
    mass += weight;
    sum += weight * information(k, a, b, total);
  }
  return sum / mass;
}

/** How often each size occurs. However many groups n items form, there are under √(2n) sizes. */
function tally(sizes: number[]): Map<number, number> {
  const counts = new Map<number, number>();
  for (const size of sizes) counts.set(size, (counts.get(size) ?? 0) + 1);
  return counts;
}

/** Mutual information over the arithmetic mean of the entropies, plain and adjusted for chance. */
export function mutualInformationScores(table: Contingency): { nmi: number; ami: number } {
  const { total, classSizes, clusterSizes, cells } = table;
  let mutual = 0;
  for (const { row, column, count } of cells) {
    mutual += information(count, classSizes[row], clusterSizes[column], total);
  }
  let expected = 0;
  const clustersBySize = tally(clusterSizes);
  for (const [a, classes] of tally(classSizes)) {
    for (const [b, clusters] of clustersBySize) {
      expected += classes * clusters * expectedInformation(a, b, total);
    }
  }
  const meanEntropy = (entropy(classSizes, total) + entropy(clusterSizes, total)) / 2;
  return {
    nmi: Math.max(0, mutual) / meanEntropy,
    ami: (mutual - expected) / (meanEntropy - expected),
  };
}
