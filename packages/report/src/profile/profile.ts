import type { Work } from '@driftgraph/core/internal';
import { sum } from 'd3-array';
import type { Clustering } from '../report.ts';
import { type Activity, activityOf } from './activity.ts';
import { cohesionOf } from './cohesion.ts';
import { nameOf, rostersOf } from './members.ts';
import { endsOf, type Span, spansOf } from './spans.ts';
import { type Ties, tiesOf } from './ties.ts';

/** One community. Shares are by weight. */
export interface Profile {
  readonly id: number;
  readonly name: string;
  /** In a timeline: at its largest. */
  readonly size: number;
  /** Those with a member at either end, and the times of the first and the last. */
  readonly events: number;
  readonly first?: number;
  readonly last?: number;
  /** The share of its members' partners that are members, and what chance would give. */
  readonly inside: number;
  readonly insideByChance: number;
  /** The ids of the members with the most weight inside it. */
  readonly leaders: readonly string[];
  readonly label?: string;
  readonly labelShare?: number;
}

/** All that the page and the run's tables say of the communities. */
export interface Profiles {
  /** In the order of their ids. */
  readonly communities: readonly Profile[];
  /** By community id: its leaders as nodes. */
  readonly leaders: readonly (readonly number[])[];
  readonly ties: Ties;
  readonly activity: Activity;
  readonly spans: readonly Span[];
  /** The share of all weight that lies within communities, and what chance would give. */
  readonly inside: number;
  readonly insideByChance: number;
}

const shareOf = (part: number, whole: number) => whole && Math.round((1e4 * part) / whole) / 1e4;

export function* profileCommunities(clustering: Clustering): Work<Profiles> {
  const { graph } = clustering;
  const spans = spansOf(clustering);
  const ends = yield* endsOf(clustering, spans);
  const rosters = yield* rostersOf(clustering, spans, ends);
  const { strength, inside, insideByChance } = yield* cohesionOf(
    graph,
    spans,
    ends,
    rosters.length,
  );
  const { activity, events, first, last } = yield* activityOf(clustering, ends, rosters.length);
  const communities = rosters.flatMap((roster, id): Profile => {
    const leaders = roster.leaders.map(({ node }) => graph.ids[node]);
    const { label, labelShare: share } = roster.commonestLabel();
    const labelShare = share && shareOf(share, 1);
    return {
      id,
      name: nameOf(leaders, { label, labelShare }),
      size: roster.size,
      events: events[id],
      first: events[id] > 0 ? first[id] : undefined,
      last: events[id] > 0 ? last[id] : undefined,
      inside: shareOf(inside[id], strength[id]),
      insideByChance: shareOf(insideByChance[id], strength[id]),
      leaders,
      label,
      labelShare,
    };
  });
  return {
    communities,
    leaders: rosters.map(({ leaders }) => leaders.map(({ node }) => node)),
    ties: yield* tiesOf(graph, ends, rosters.length),
    activity,
    spans,
    inside: shareOf(sum(inside), sum(strength)),
    insideByChance: shareOf(sum(insideByChance), sum(strength)),
  };
}
