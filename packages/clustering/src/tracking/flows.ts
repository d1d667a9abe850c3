/** The nodes that are in cluster `from` in one partition and in cluster `to` in another. */
export interface Flow {
  readonly from: number;
  readonly to: number;
  nodes: number;
  /** All that leave `from` for any cluster, and all that reach `to` from any. */
  fromTotal: number;
  toTotal: number;
}

/** The number of nodes in each cluster. Here and below, −1 marks a node that is absent. */
export function clusterSizes(partition: Int32Array): number[] {
  const sizes: number[] = [];
  for (let node = 0; node < partition.length; node++) {
    const cluster = partition[node];
    while (sizes.length <= cluster) sizes.push(0);
    if (cluster >= 0) sizes[cluster]++;
  }
  return sizes;
}

/** Where the nodes that are in both partitions went, in the order of `from` and then `to`. */
export function countFlows(before: Int32Array, after: Int32Array): Flow[] {
  const leaving = new Map<number, Map<number, Flow>>();
  // Most of a cluster's nodes go the same way, so the last flow used saves most look-ups.
  const lastUsed: (Flow | undefined)[] = [];
  for (let node = 0; node < before.length; node++) {
    const from = before[node];
    const to = after[node];
    if (from < 0 || !(to >= 0)) continue;
    let flow = lastUsed[from];
    if (flow?.to !== to) {
      const targets = leaving.get(from) ?? new Map<number, Flow>();
      flow = targets.get(to) ?? { from, to, nodes: 0, fromTotal: 0, toTotal: 0 };
      leaving.set(from, targets.set(to, flow));
      lastUsed[from] = flow;
    }
    flow.nodes++;
  }
  const flows = [...leaving.values()].flatMap((targets) => [...targets.values()]);
  const [fromTotals, toTotals]: number[][] = [[], []];
  for (const { from, to, nodes } of flows) {
    fromTotals[from] = (fromTotals[from] ?? 0) + nodes;
    toTotals[to] = (toTotals[to] ?? 0) + nodes;
  }
  for (const flow of flows) {
    flow.fromTotal = fromTotals[flow.from];
    flow.toTotal = toTotals[flow.to];
  }
  return flows.sort((a, b) => a.from - b.from || a.to - b.to);
}
