import { alignClusters } from '../points/align-clusters.ts';
import { clusterSizes, countFlows } from './flows.ts';

/** Looking further back than one step gives groups their own ids again after they have mixed. */
const LAGS = [1, 2, 3, 5, 8, 13, 21];
const WEIGHT_PER_LAG = 0.8;
/** The least Jaccard index with which a cluster goes on, and with which one comes back. */
const LEAST_TO_CONTINUE = 0.2;
const LEAST_TO_RETURN = 0.6;

interface Claim {
  readonly id: number;
  readonly cluster: number;
  similarity: number;
}

function countBy(claims: Claim[], key: 'id' | 'cluster'): Map<number, number> {
  const counts = new Map<number, number>();
  for (const claim of claims) counts.set(claim[key], (counts.get(claim[key]) ?? 0) + 1);
  return counts;
}

/** Only contested claims go to the matching, whose table would otherwise be K × K. */
function settle(claims: Claim[]): Claim[] {
  const [perId, perCluster] = [countBy(claims, 'id'), countBy(claims, 'cluster')];
  const isAlone = ({ id, cluster }: Claim) => perId.get(id) === 1 && perCluster.get(cluster) === 1;
  const contested = claims.filter((claim) => !isAlone(claim));
  const [rows, columns] = (['id', 'cluster'] as const).map(
    (key) => new Map([...countBy(contested, key).keys()].map((value, index) => [value, index])),
  );
  const cellOf = ({ id, cluster }: Claim) => [rows.get(id) ?? 0, columns.get(cluster) ?? 0];
  const table = Array.from(rows, () => new Float64Array(columns.size));
  for (const claim of contested) {
    const [row, column] = cellOf(claim);
    table[row][column] = claim.similarity;
  }
  const columnOf = alignClusters(table);
  return claims.filter((claim) => {
    const [row, column] = cellOf(claim);
    return isAlone(claim) || columnOf[row] === column;
  });
}

/**
 * Renames the clusters of one partition after another, so that a cluster keeps its id for as long
 * as it lives. It sees only the past. New clusters get the next free ids, the largest first.
 *
 * @example
 * const follower = new ClusterFollower();
 * follower.next(Int32Array.of(5, 5, 2)); // [0, 0, 1]
 * follower.next(Int32Array.of(1, 1, 0)); // [0, 0, 1]
 */
export class ClusterFollower {
  readonly #past: Int32Array[] = [];
  #idCount = 0;

  /** The number of ids given out so far. */
  get idCount(): number {
    return this.#idCount;
  }

  /** Takes each node's cluster, or −1 for an absent node, and returns the same under lasting ids. */
  next(partition: Int32Array): Int32Array {
    const sizes = clusterSizes(partition);
    const idOf = new Int32Array(sizes.length).fill(-1);
    for (const { id, cluster } of settle(this.#claims(partition, sizes.length))) idOf[cluster] = id;
    const born = [...sizes.keys()].filter((cluster) => sizes[cluster] > 0 && idOf[cluster] < 0);
    for (const cluster of born.sort((a, b) => sizes[b] - sizes[a])) idOf[cluster] = this.#idCount++;
    const renamed = partition.map((cluster) => (cluster < 0 ? -1 : idOf[cluster]));
    this.#past.unshift(renamed);
    this.#past.splice(LAGS[LAGS.length - 1]);
    return renamed;
  }

  #claims(partition: Int32Array, clusterCount: number): Claim[] {
    const claims = new Map<number, Claim>();
    const valid = new Set<Claim>();
    for (const [step, lag] of LAGS.filter((lag) => lag <= this.#past.length).entries()) {
      for (const flow of countFlows(this.#past[lag - 1], partition)) {
        const jaccard = flow.nodes / (flow.fromTotal + flow.toTotal - flow.nodes);
        const key = flow.from * clusterCount + flow.to;
        const claim = claims.get(key) ?? { id: flow.from, cluster: flow.to, similarity: 0 };
        claims.set(key, claim);
        // Squared, so that a close match some time ago beats half a match just now.
        claim.similarity += jaccard ** 2 * WEIGHT_PER_LAG ** step;
        if (jaccard >= (lag === 1 ? LEAST_TO_CONTINUE : LEAST_TO_RETURN)) valid.add(claim);
      }
    }
    return [...valid];
  }
}
