import { createMatrix, type Matrix } from '@driftgraph/core';
import type { Events } from '../report.ts';
import type { Period } from './periods.ts';

/** Finds the commonest of a few clusters at a time. */
class Vote {
  readonly #counts: Int32Array;
  readonly #named: number[] = [];

  constructor(idCount: number) {
    this.#counts = new Int32Array(idCount);
  }

  add(cluster: number): void {
    if (cluster >= 0 && this.#counts[cluster]++ === 0) this.#named.push(cluster);
  }

  /** The winner, or −1 with no votes. A tie goes to `favourite`. The next vote starts here. */
  close(favourite = -1): number {
    let winner = -1;
    let most = 0;
    for (let cluster = this.#named.pop(); cluster !== undefined; cluster = this.#named.pop()) {
      const count = this.#counts[cluster] + (cluster === favourite ? 0.5 : 0);
      if (count > most) winner = cluster;
      most = Math.max(most, count);
      this.#counts[cluster] = 0;
    }
    return winner;
  }
}

/** For each period, the cluster with which each node has the most events, or −1 for none. */
export function mainContacts(
  { ids, sources, targets }: Events,
  periods: readonly Period[],
  idCount: number,
): Int32Array[] {
  const vote = new Vote(idCount);
  // Each node's event ends form a chain: end 2e is at event e's source, and 2e + 1 at its target.
  const previousEnd = new Int32Array(2 * sources.length);
  return periods.map(({ firstEvent, endEvent, assignments }) => {
    const lastEnd = new Int32Array(ids.length).fill(-1);
    for (let end = 2 * firstEvent; end < 2 * endEvent; end++) {
      const node = (end & 1 ? targets : sources)[end >> 1];
      previousEnd[end] = lastEnd[node];
      lastEnd[node] = end;
    }
    const contacts = new Int32Array(ids.length).fill(-1);
    for (let node = 0; node < ids.length; node++) {
      if (lastEnd[node] < 0) continue;
      for (let end = lastEnd[node]; end >= 0; end = previousEnd[end]) {
        vote.add(assignments[(end & 1 ? sources : targets)[end >> 1]]);
      }
      contacts[node] = vote.close(assignments[node]);
    }
    return contacts;
  });
}

/** The cluster in which each node spends the most periods. */
export function homeClusters(periods: readonly Period[], idCount: number): Int32Array {
  const vote = new Vote(idCount);
  return periods[0].assignments.map((_, node) => {
    for (const { assignments } of periods) vote.add(assignments[node]);
    return vote.close();
  });
}

/** Stands in for an embedding: the root of each node's number of events with each shown cluster. */
export function contactProfiles(
  { ids, sources, targets }: Events,
  periods: readonly Period[],
  slotOf: Int32Array,
  slotCount: number,
): Matrix {
  const profiles = createMatrix(ids.length, slotCount);
  const { data } = profiles;
  const count = (node: number, slot: number) => slot >= 0 && data[node * slotCount + slot]++;
  for (const { firstEvent, endEvent, assignments } of periods) {
    for (let event = firstEvent; event < endEvent; event++) {
      count(sources[event], slotOf[assignments[targets[event]]]);
      count(targets[event], slotOf[assignments[sources[event]]]);
    }
  }
  for (let i = 0; i < data.length; i++) data[i] = Math.sqrt(data[i]);
  return profiles;
}
