import { clusterSizes } from '@driftgraph/clustering';
import type { Events } from '../report.ts';
import type { Period } from './periods.ts';

export interface ClusterSummary {
  readonly id: number;
  /** At its largest. */
  size: number;
  /** The first and the last period in which it has nodes. */
  readonly born: number;
  last: number;
  /** For each period, its members' event ends with each other, and with anyone else. */
  readonly within: Float64Array;
  readonly between: Float64Array;
  /** Its event ends with each of the shown clusters, in their order. */
  readonly contacts: Float64Array;
  /** The members with the most events inside it. */
  central: number[];
}

export interface Summaries {
  readonly clusterCount: number;
  /** The largest clusters, in the order of their ids. */
  readonly shown: readonly ClusterSummary[];
  /** For each cluster id, its position in `shown`, or −1. */
  readonly slotOf: Int32Array;
  /** For each period, the events inside any one cluster. */
  readonly within: Float64Array;
}

const MOST_SHOWN = 100;
const CENTRAL_MEMBERS = 5;

function measureLives(periods: readonly Period[]) {
  const lives: Pick<ClusterSummary, 'id' | 'size' | 'born' | 'last'>[] = [];
  let sizes: number[] = [];
  periods.forEach(({ assignments }, period) => {
    if (assignments !== periods[period - 1]?.assignments) sizes = clusterSizes(assignments);
    sizes.forEach((size, id) => {
      if (size === 0) return;
      lives[id] ??= { id, size, born: period, last: period };
      lives[id].size = Math.max(lives[id].size, size);
      lives[id].last = period;
    });
  });
  return lives;
}

/** Counts each node's events inside each cluster that it passes through. */
class MemberTally {
  readonly #slot: Int32Array;
  readonly #events: Int32Array;
  readonly #totals: Map<number, number>[];

  constructor(nodeCount: number, slotCount: number) {
    this.#slot = new Int32Array(nodeCount);
    this.#events = new Int32Array(nodeCount);
    this.#totals = Array.from({ length: slotCount }, () => new Map());
  }

  add(node: number, slot: number): void {
    if (this.#slot[node] !== slot) this.#flush(node);
    this.#slot[node] = slot;
    this.#events[node]++;
  }

  #flush(node: number): void {
    if (this.#events[node] === 0) return;
    const totals = this.#totals[this.#slot[node]];
    totals.set(node, (totals.get(node) ?? 0) + this.#events[node]);
    this.#events[node] = 0;
  }

  leaders(): number[][] {
    for (let node = 0; node < this.#slot.length; node++) this.#flush(node);
    return this.#totals.map((totals) => {
      const least = Int32Array.from(totals.values()).sort().at(-CENTRAL_MEMBERS) ?? 0;
      const leading = [...totals].filter(([, events]) => events >= least);
      leading.sort((a, b) => b[1] - a[1] || a[0] - b[0]);
      return leading.slice(0, CENTRAL_MEMBERS).map(([node]) => node);
    });
  }
}

export function summariseClusters(graph: Events, periods: readonly Period[]): Summaries {
  const lives = measureLives(periods);
  const bySize = lives.filter(Boolean).sort((a, b) => b.size - a.size);
  const largest = bySize.slice(0, MOST_SHOWN).sort((a, b) => a.id - b.id);
  const slotOf = new Int32Array(lives.length).fill(-1);
  const shown = largest.map((life, slot): ClusterSummary => {
    slotOf[life.id] = slot;
    const [within, between] = [0, 1].map(() => new Float64Array(periods.length));
    return { ...life, within, between, contacts: new Float64Array(largest.length), central: [] };
  });

  const within = new Float64Array(periods.length);
  const members = new MemberTally(graph.ids.length, shown.length);
  const countCrossing = (own: number, other: number, period: number) => {
    if (own >= 0) shown[own].between[period]++;
    if (own >= 0 && other >= 0) shown[own].contacts[other]++;
  };
  periods.forEach(({ firstEvent, endEvent, assignments }, period) => {
    for (let event = firstEvent; event < endEvent; event++) {
      const source = graph.sources[event];
      const target = graph.targets[event];
      const slot = slotOf[assignments[source]];
      if (assignments[source] !== assignments[target]) {
        countCrossing(slot, slotOf[assignments[target]], period);
        countCrossing(slotOf[assignments[target]], slot, period);
        continue;
      }
      within[period]++;
      if (!(slot >= 0)) continue;
      shown[slot].within[period] += 2;
      shown[slot].contacts[slot] += 2;
      members.add(source, slot);
      members.add(target, slot);
    }
  });
  members.leaders().forEach((leaders, slot) => {
    shown[slot].central = leaders;
  });
  return { clusterCount: bySize.length, shown, slotOf, within };
}
