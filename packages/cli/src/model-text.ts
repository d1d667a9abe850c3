import { counted, formatCount } from '@driftgraph/core';
import type { ModelSummary } from '@driftgraph/runner';
import { formatColumns, formatScores, formatSeconds } from './format.ts';

const BAR_WIDTH = 20;
const MOST_SIZES = 20;

type Choice = NonNullable<ModelSummary['choice']>;

const EVIDENCE: Record<Choice['basis'], string> = {
  saving: 'Evidence is what the clusters save in describing the graph, in nats for each tie.',
  efficiency:
    "Evidence is the clusters' information over ln K. The middle of its broad top is taken.",
};

/** The evidence for each number of clusters that was tried. */
export function describeChoice({ clusters, candidates, basis }: Choice): string {
  const best = Math.max(...candidates.map(({ score }) => score));
  const rows = candidates.map((candidate) => [
    candidate.clusters,
    candidate.modularity.toFixed(3),
    candidate.score.toFixed(3),
    '#'.repeat(best > 0 ? Math.round((BAR_WIDTH * Math.max(0, candidate.score)) / best) : 0),
    candidate.clusters === clusters ? '<- chosen' : '',
  ]);
  const table = formatColumns([['Clusters', 'Modularity', 'Evidence', '', ''], ...rows]);
  return `${table}\n${EVIDENCE[basis]}`;
}

/** What `cluster` and `update` print of the model that they made. */
export function describeModel(summary: ModelSummary & { seconds: Record<string, number> }): string {
  const { nodes, events, clusters, sizes, modularity, metrics, seconds } = summary;
  const shownSizes = sizes.slice(0, MOST_SIZES).map(formatCount).join('  ');
  const phases = Object.entries(seconds)
    .filter(([phase, time]) => phase !== 'total' && time >= seconds.total / 20)
    .map(([phase, time]) => `${phase} ${formatSeconds(time)}`);
  return formatColumns([
    ['Graph', `${counted(nodes, 'node')}, ${counted(events, 'event')}`],
    ['Clusters', `${formatCount(clusters)}, with modularity ${modularity.toFixed(3)}`],
    ['Sizes', clusters > MOST_SIZES ? `${shownSizes}  ...` : shownSizes],
    ...(metrics ? [['Scores', formatScores(metrics)]] : []),
    [
      'Time',
      `${formatSeconds(seconds.total)}${phases.length > 0 ? ` (${phases.join(', ')})` : ''}`,
    ],
  ]);
}
