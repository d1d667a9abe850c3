import { type Contingency, contingencyOf, type Labels } from './contingency.ts';
import { type Edge, matchRows } from './matching.ts';
import { mutualInformationScores } from './mutual-information.ts';

/** Each is 1 for a perfect clustering. `ami` and `ari` are about 0 by chance, and can be negative. */
export interface ClusteringScores {
  /** The share of items that are right under the best one-to-one matching of clusters to classes. */
  acc: number;
  /** Normalised mutual information, with the arithmetic mean of the entropies. */
  nmi: number;
  /** Adjusted mutual information. */
  ami: number;
  /** Adjusted Rand index. */
  ari: number;
  /** The mean F1 over the true classes under `acc`'s matching. An unmatched class scores 0. */
  f1: number;
}

/** With more groups than this on both sides, choosing among tied matchings can take minutes. */
const MOST_TIE_BROKEN = 2000;

export function adjustedRandIndex({ total, classSizes, clusterSizes, cells }: Contingency): number {
  const pairsWithin = (sizes: number[]) => sizes.reduce((sum, n) => sum + (n * (n - 1)) / 2, 0);
  const [inClass, inCluster] = [pairsWithin(classSizes), pairsWithin(clusterSizes)];
  const inBoth = pairsWithin(cells.map(({ count }) => count));
  const expected = inClass * (inCluster / pairsWithin([total]));
  return (inBoth - expected) / ((inClass + inCluster) / 2 - expected);
}

function matchedScores(table: Contingency): { acc: number; f1: number } {
  const { total, classSizes, clusterSizes, cells } = table;
  const f1s = cells.map((c) => (2 * c.count) / (classSizes[c.row] + clusterSizes[c.column]));
  // A column of its own lets each class go unmatched.
  const edges = classSizes.map((_, row): Edge[] => [
    { column: clusterSizes.length + row, cost: 0 },
  ]);
  // All the F1s together weigh less than one item, so they only decide between equally accurate
  // matchings. That keeps the result free of the labels' names and order.
  const breaksTies = Math.min(classSizes.length, clusterSizes.length) <= MOST_TIE_BROKEN;
  const f1Weight = breaksTies ? 1 / (classSizes.length + 1) : 0;
  cells.forEach(({ row, column, count }, cell) => {
    edges[row].push({ column, cost: -count - f1Weight * f1s[cell] });
  });
  const matched = matchRows(edges, clusterSizes.length + classSizes.length);
  let [right, f1] = [0, 0];
  cells.forEach(({ row, column, count }, cell) => {
    if (matched[row] !== column) return;
    right += count;
    f1 += f1s[cell];
  });
  return { acc: right / total, f1: f1 / classSizes.length };
}

/**
 * Compares a clustering with the true classes. Their numbers may differ.
 *
 * @example scoreClustering(['a', 'a', 'b'], [1, 1, 0]).nmi // 1
 */
export function scoreClustering(truth: Labels, predicted: Labels): ClusteringScores {
  const table = contingencyOf(truth, predicted);
  const { cells, classSizes, clusterSizes } = table;
  // This also settles the cases in which the formulas give 0/0: one group, or only singletons.
  if (cells.length === classSizes.length && cells.length === clusterSizes.length) {
    return { acc: 1, nmi: 1, ami: 1, ari: 1, f1: 1 };
  }
  const { acc, f1 } = matchedScores(table);
  return { acc, ...mutualInformationScores(table), ari: adjustedRandIndex(table), f1 };
}
