import { inSpans, type Work } from '@driftgraph/core/internal';
import { greatest } from 'd3-array';
import { inWords, shorten } from '../format.ts';
import type { Clustering } from '../report.ts';
import { type Ends, inEventsOf, type Span } from './spans.ts';

const LEADERS = 3;
const LONGEST_ID_IN_NAME = 32;

/** Who is, or ever was, in a community. */
export class Roster {
  /** At its largest. */
  size = 0;
  members = 0;
  /** The members with the most weight inside it, the first of them first. */
  readonly leaders: { readonly node: number; readonly weight: number }[] = [];
  #labels?: Map<string, number>;

  add(node: number, weight: number, label?: string): void {
    this.members++;
    if (label !== undefined) {
      this.#labels ??= new Map();
      this.#labels.set(label, (this.#labels.get(label) ?? 0) + 1);
    }
    let place = this.leaders.length;
    while (place > 0 && this.leaders[place - 1].weight < weight) place--;
    if (place === LEADERS) return;
    this.leaders.splice(place, 0, { node, weight });
    this.leaders.length = Math.min(this.leaders.length, LEADERS);
  }

  /** The commonest label, and the share of all members that have it. */
  commonestLabel(): { label?: string; labelShare?: number } {
    const found = this.#labels && greatest(this.#labels, ([, count]) => count);
    return found ? { label: found[0], labelShare: found[1] / this.members } : {};
  }
}

/** By community id. An id with no member has a hole. */
export function* rostersOf(
  { graph, labels }: Clustering,
  spans: readonly Span[],
  { from, to }: Ends,
): Work<Roster[]> {
  const { ids, sources, targets, weights } = graph;
  const rosters: Roster[] = [];
  const current = new Int32Array(ids.length).fill(-1);
  const inside = new Float64Array(ids.length);
  /** For nodes that have changed community: their weight inside each that they left. */
  const earlier = new Map<number, Map<number, number>>();
  const leave = (node: number) => {
    const stays = earlier.get(node) ?? new Map<number, number>();
    stays.set(current[node], (stays.get(current[node]) ?? 0) + inside[node]);
    earlier.set(node, stays);
    inside[node] = 0;
    return stays;
  };

  for (const span of spans) {
    const { assignments } = span;
    const sizes: number[] = [];
    for (let node = 0; node < ids.length; node++) {
      const community = assignments[node];
      if (!(community >= 0)) continue;
      if (current[node] >= 0 && current[node] !== community) leave(node);
      current[node] = community;
      while (sizes.length <= community) sizes.push(0);
      sizes[community]++;
    }
    sizes.forEach((size, community) => {
      if (size === 0) return;
      rosters[community] ??= new Roster();
      rosters[community].size = Math.max(rosters[community].size, size);
    });
    yield* inEventsOf(span, (first, end) => {
      for (let event = first; event < end; event++) {
        if (from[event] < 0 || from[event] !== to[event]) continue;
        const weight = weights ? weights[event] : 1;
        inside[sources[event]] += weight;
        inside[targets[event]] += weight;
      }
    });
  }
  yield* inSpans(ids.length, (first, end) => {
    for (let node = first; node < end; node++) {
      const label = labels?.get(ids[node]);
      if (earlier.has(node)) {
        for (const [community, weight] of leave(node)) rosters[community].add(node, weight, label);
      } else if (current[node] >= 0) rosters[current[node]].add(node, inside[node], label);
    }
  });
  return rosters;
}

/** The label that most members have, or else the leading members. */
export function nameOf(
  leaders: readonly string[],
  { label, labelShare = 0 }: ReturnType<Roster['commonestLabel']>,
): string {
  if (label !== undefined && labelShare > 0.5)
    return /^\d+$/.test(label) ? `Label ${label}` : label;
  return inWords(leaders.map((id) => shorten(id, LONGEST_ID_IN_NAME)));
}
