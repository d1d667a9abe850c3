import { counted, formatCount } from '@driftgraph/core';
import type { TrackSummary } from '@driftgraph/runner';
import { formatColumns, formatScores, formatSeconds } from './format.ts';

const MOST_WINDOWS_LISTED = 40;
const KINDS = ['births', 'deaths', 'merges', 'splits', 'moves'] as const;
const NO_STRUCTURE =
  'This log shows no community structure: no split does better than chance, so there is nothing to follow.';

export function describeTimeline(summary: TrackSummary, out?: string): string {
  const { byWindow, hasStructure, metrics } = summary;
  const rows = byWindow.map(({ start, date, events, clusters, changes }, window) => [
    window,
    date?.slice(0, 16).replace('T', ' ') ?? +start.toPrecision(10),
    ...[events, clusters, changes].map(formatCount),
  ]);
  return [
    !hasStructure && NO_STRUCTURE,
    rows.length <= MOST_WINDOWS_LISTED &&
      formatColumns([['Window', 'Start', 'Events', 'Clusters', 'Changes'], ...rows]),
    formatColumns([
      ['Graph', `${counted(summary.nodes, 'node')}, ${counted(summary.events, 'event')}`],
      ['Clusters', `${formatCount(summary.clusters)} over ${counted(summary.windows, 'window')}`],
      ['Changes', KINDS.map((kind) => `${kind} ${formatCount(summary[kind])}`).join(', ')],
      ...(metrics ? [['Mean scores', formatScores(metrics)]] : []),
      ['Time', formatSeconds(summary.seconds.total)],
    ]),
    out ? `The results are in ${out}.` : 'Nothing was written. Pass --out DIR to keep the results.',
  ]
    .filter(Boolean)
    .join('\n\n');
}
