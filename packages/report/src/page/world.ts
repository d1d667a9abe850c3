import { group, range, sort } from 'd3-array';
import { type Context, createContext } from 'preact';
import { useContext } from 'preact/hooks';
import { formatTime } from '../clock.ts';
import type { Explored } from '../pack/page-data.ts';
import { nameOf } from '../profile/members.ts';
import type { Profile } from '../profile/profile.ts';
import { assignColours } from './colours.ts';
import { type Disc, packDiscs, touchingDiscs } from './map/discs.ts';
import { neighboursInFlow, stackingOrder } from './sections/flow-layout.ts';

/** What one community has to do with another, or with itself. */
export interface Dealing {
  readonly other: number;
  events: number;
  weight: number;
  /** The events that it sent, if they have a direction. */
  sent: number;
}

/** The page's nodes and communities, and what several parts of the page work out from them. */
export class World {
  readonly data: Explored;
  /** Each node's community in each window, or in the one fixed partition. */
  readonly partitions: readonly Int32Array[];
  /** The places of the partitions that have events. */
  readonly busyWindows: readonly number[];
  /** The most active first. */
  readonly nodes: readonly number[];
  /** The largest first. */
  readonly communities: readonly Profile[];
  readonly discs: readonly Disc[];
  /** The communities of the flow, from top to bottom. */
  readonly stack: readonly number[];
  readonly #profiles: Map<number, Profile>;
  readonly #colours: Map<number, string>;
  #members?: { window: number; byCommunity: Map<number, number[]> };

  constructor(data: Explored) {
    const { partitions, windows, events } = data;
    partitions.slice(1).forEach((difference, before) => {
      for (let node = 0; node < difference.length; node++) {
        difference[node] += partitions[before][node];
      }
    });
    this.data = data;
    this.partitions = partitions;
    this.busyWindows = range(partitions.length).filter((at) => !windows || windows[at].events > 0);
    this.nodes = range(data.ids.length).sort((a, b) => events[b] - events[a]);
    this.communities = sort(data.communities, ({ size }) => -size).map((packed) => {
      const leaders = packed.leaders.map((node) =>
        typeof node === 'string' ? node : data.ids[node],
      );
      return { ...packed, leaders, name: nameOf(leaders, packed) };
    });
    this.#profiles = new Map(this.communities.map((profile) => [profile.id, profile]));
    this.discs = packDiscs(this.communities, data);
    this.stack = windows ? stackingOrder(this.communities, data) : [];
    this.#colours = assignColours(this.communities, [
      ...touchingDiscs(this.discs),
      ...neighboursInFlow(this.stack, partitions),
    ]);
  }

  /** The window to show where the reader has chosen none. */
  get lastWindow(): number {
    return this.busyWindows.at(-1) ?? 0;
  }

  profile(community: number | undefined): Profile | undefined {
    return this.#profiles.get(community as number);
  }

  colour(community: number): string {
    return this.#colours.get(community) ?? '#8792a5';
  }

  time(time: number): string {
    return formatTime(time, this.data.clock);
  }

  /** The most active first. */
  members(community: number, window: number): readonly number[] {
    if (this.#members?.window !== window) {
      const partition = this.partitions[window];
      this.#members = { window, byCommunity: group(this.nodes, (node) => partition[node]) };
    }
    return this.#members.byCommunity.get(community) ?? [];
  }

  /** With each community that it has an event with, the heaviest first. */
  dealings(community: number): Dealing[] {
    const { from, to, events, weights } = this.data.ties;
    const found = new Map<number, Dealing>();
    for (let tie = 0; tie < from.length; tie++) {
      if (from[tie] !== community && to[tie] !== community) continue;
      const other = from[tie] + to[tie] - community;
      const dealing = found.get(other) ?? { other, events: 0, weight: 0, sent: 0 };
      dealing.events += events[tie];
      dealing.weight += weights[tie];
      if (from[tie] === community) dealing.sent += events[tie];
      found.set(other, dealing);
    }
    return sort(found.values(), ({ weight }) => -weight);
  }
}

export const WorldContext: Context<World> = createContext(undefined as unknown as World);
export const useWorld = (): World => useContext(WorldContext);
