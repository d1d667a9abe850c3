import { inSpans, type Work } from '@driftgraph/core/internal';

/** How many of a node's likeliest communities are kept, so that nothing is nodes × communities. */
export const SLOTS = 4;

/** Each node's posterior for its likeliest communities. The others share what is left evenly. */
export interface Posteriors {
  /** `SLOTS` for each node: its own community, then others, then −1. */
  readonly clusters: Int32Array;
  readonly shares: Float32Array;
}

/** Every node is sure of its label. */
export function certainPosteriors(labels: Int32Array): Posteriors {
  const clusters = new Int32Array(SLOTS * labels.length).fill(-1);
  const shares = new Float32Array(clusters.length);
  for (let node = 0; node < labels.length; node++) {
    clusters[SLOTS * node] = labels[node];
    shares[SLOTS * node] = 1;
  }
  return { clusters, shares };
}

function firstSlots<Values extends Int32Array | Float32Array>(slots: Values): Values {
  const values = slots.slice(0, slots.length / SLOTS) as Values;
  for (let node = 0; node < values.length; node++) values[node] = slots[SLOTS * node];
  return values;
}

export const assignmentsOf = ({ clusters }: Posteriors): Int32Array => firstSlots(clusters);
export const confidenceOf = ({ shares }: Posteriors): Float32Array => firstSlots(shares);

/** Adds to a node's share in a cluster. With no slot free, it replaces a smaller share, but never the first. */
export function addShare(
  { clusters, shares }: Posteriors,
  node: number,
  cluster: number,
  share: number,
): void {
  let least = SLOTS * node + 1;
  for (let slot = SLOTS * node; slot < SLOTS * (node + 1); slot++) {
    if (clusters[slot] === cluster) {
      // Rounding must not take a sum past 1.
      shares[slot] = Math.min(shares[slot] + share, 1);
      return;
    }
    if (slot > least && shares[slot] < shares[least]) least = slot;
  }
  if (share <= shares[least]) return;
  clusters[least] = cluster;
  shares[least] = share;
}

/** Makes `cluster` the node's own, with this share and no other. */
export function setShare(
  { clusters, shares }: Posteriors,
  node: number,
  cluster: number,
  share: number,
): void {
  clusters.fill(-1, SLOTS * node, SLOTS * (node + 1));
  shares.fill(0, SLOTS * node, SLOTS * (node + 1));
  clusters[SLOTS * node] = cluster;
  shares[SLOTS * node] = share;
}

/**
 * The posteriors of other clusters, of which `table` names one for each present one, or −1. Shares
 * add up. With `places`, each node takes those of the node at its place.
 */
export function* renameClusters(
  { clusters, shares }: Posteriors,
  table: ArrayLike<number>,
  places?: Int32Array,
): Work<Posteriors> {
  const renamed = {
    clusters: new Int32Array(clusters.length).fill(-1),
    shares: new Float32Array(clusters.length),
  };
  const rename = (first: number, end: number) => {
    for (let node = first; node < end; node++) {
      const own = SLOTS * (places ? places[node] : node);
      renamed.clusters[SLOTS * node] = table[clusters[own]];
      for (let slot = own; slot < own + SLOTS; slot++) {
        if (clusters[slot] < 0 || !(table[clusters[slot]] >= 0)) continue;
        addShare(renamed, node, table[clusters[slot]], shares[slot]);
      }
    }
  };
  yield* inSpans(clusters.length / SLOTS, rename, SLOTS);
  return renamed;
}

/** Fills `row`, which has a place for each cluster, with a node's whole posterior. */
export function fillShares(
  { clusters, shares }: Posteriors,
  node: number,
  row: Float32Array,
): Float32Array {
  const slots = Array.from({ length: SLOTS }, (_, i) => SLOTS * node + i).filter(
    (slot) => clusters[slot] >= 0 && clusters[slot] < row.length,
  );
  const left = Math.max(1 - slots.reduce((sum, slot) => sum + shares[slot], 0), 0);
  const others = row.length - slots.length;
  row.fill(left / others);
  for (const slot of slots) row[clusters[slot]] = shares[slot] / (others > 0 ? 1 : 1 - left);
  return row;
}

/** 1/K, rounded so that float32 does not raise it. */
export const guessAmong = (count: number): number => Math.floor(2 ** 24 / count) / 2 ** 24;

/** Copies the posteriors of some nodes to their places among all. `names` numbers their clusters. */
export function copyShares(
  from: Posteriors,
  to: Posteriors,
  nodes: Int32Array,
  names?: Int32Array,
): void {
  for (let slot = 0; slot < from.clusters.length; slot++) {
    const place = SLOTS * nodes[Math.floor(slot / SLOTS)] + (slot % SLOTS);
    const cluster = from.clusters[slot];
    to.clusters[place] = names && cluster >= 0 ? names[cluster] : cluster;
    to.shares[place] = from.shares[slot];
  }
}
