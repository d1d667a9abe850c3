import { counted, formatCount } from '@driftgraph/core';
import { greatest, max, rollup } from 'd3-array';
import { describeClock, formatTime } from './clock.ts';
import { formatShare, inWords } from './format.ts';
import type { Profiles } from './profile/profile.ts';
import type { Change, Clustering, Communities } from './report.ts';

/** A paragraph of the page's opening. */
export interface Finding {
  /** Set in bold before the text. */
  readonly lead?: string;
  readonly text: string;
  readonly isWarning?: boolean;
}

const communities = (count: number) => counted(count, 'community', 'communities');

const foundIn = (result: Clustering['result']) =>
  ('communities' in result && result.communities) || result;

function whatWasFound({ graph, result }: Clustering, profiles: Profiles): Finding {
  const count = profiles.communities.length;
  const largest = max(profiles.communities, ({ size }) => size) ?? 0;
  const nodes = counted(graph.ids.length, 'node');
  const { hasStructure } = foundIn(result);
  if (hasStructure === false) {
    const groups =
      count === 1
        ? `All ${nodes} are shown as one group.`
        : `The ${formatCount(count)} groups below were asked for, or are parts that never meet, so read no more into them: even a random graph can be cut into groups that keep much inside.`;
    return {
      lead: 'No communities were found.',
      text: `No way of dividing these nodes explains who meets whom better than chance does. ${groups}`,
      isWarning: true,
    };
  }
  const over =
    'windows' in result ? ` over ${counted(result.windows.length, 'window')} of time` : '';
  return {
    lead: `${nodes} in ${communities(count)}${over}.`,
    text: `A community is a group whose members deal mostly with the same partners, usually each other. The largest has ${counted(largest, 'member')}.`,
  };
}

function againstChance({ graph, result }: Clustering, profiles: Profiles): Finding[] {
  const { hasStructure, levels, level = 0 }: Partial<Communities> = foundIn(result);
  // Any search finds groups with more inside than chance gives, so the share alone would mislead.
  if (hasStructure === false || profiles.communities.length < 2) return [];
  const measure = graph.weights ? 'of the events’ weight stays' : 'of events stay';
  const { inside, insideByChance = 0 } = levels?.[level] ?? {};
  const sentences = [
    `By chance, with each node as busy but its partners drawn at random, it would be ${formatShare(profiles.insideByChance)}.`,
    inside !== undefined &&
      formatShare(inside) !== formatShare(profiles.inside) &&
      `The search itself discounts a pair’s repeats, which gives ${formatShare(inside)} against ${formatShare(insideByChance)}.`,
    hasStructure
      ? 'The communities also pass a test of structure that random graphs fail.'
      : 'These groups were not tested, and even a random graph has some that beat chance in this way.',
  ];
  return [
    {
      lead: `${formatShare(profiles.inside)} ${measure} within a community.`,
      text: sentences.filter(Boolean).join(' '),
    },
  ];
}

function countChanges(changes: readonly Change[]): string {
  const counts = rollup(
    changes,
    ({ length }) => length,
    ({ kind }) => kind,
  );
  const kinds = ['merge', 'split', 'birth', 'death', 'move'] as const;
  return inWords(
    kinds.flatMap((kind) => (counts.has(kind) ? counted(counts.get(kind) ?? 0, kind) : [])),
  );
}

function whatChanged(clustering: Clustering): Finding[] {
  const { result } = clustering;
  const { changes = [] } = result;
  const meaning =
    'A move is one node changing community on its own. The other changes are of whole communities.';
  if (!('windows' in result)) {
    if (changes.length === 0) return [];
    return [{ lead: `The last update brought ${countChanges(changes)}.`, text: meaning }];
  }
  const byWindow = rollup(
    changes,
    ({ length }) => length,
    ({ window = 0 }) => window,
  );
  const [busiest] = greatest(byWindow, ([, count]) => count) ?? [];
  if (busiest === undefined) return [{ lead: 'Nothing changed', text: 'between windows.' }];
  const start = formatTime(result.windows[busiest].start, clustering);
  return [
    {
      lead: `${countChanges(changes)}.`,
      text: `${meaning} Most changed in window ${busiest}, from ${start}.`,
    },
  ];
}

/** What was found, how it compares with chance, and what changed. */
export const findingsOf = (clustering: Clustering, profiles: Profiles): Finding[] => [
  whatWasFound(clustering, profiles),
  ...againstChance(clustering, profiles),
  ...whatChanged(clustering),
];

/** A caller's paragraph, led by its first sentence. */
export function withLead(paragraph: string): Finding {
  const [lead, ...rest] = paragraph.split(/(?<=\.) /);
  return { lead, text: rest.join(' ') };
}

export function describeSpan(clustering: Clustering): string {
  const { times } = clustering.graph;
  const [first, last] = [times[0], times.at(-1)].map((time = 0) => formatTime(time, clustering));
  return `The events run from ${first} to ${last}. ${describeClock(clustering)}`;
}
