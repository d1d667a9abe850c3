import { counted, formatCount } from '@driftgraph/core';
import type { ModelSummary } from '@driftgraph/runner';
import { formatColumns, formatScores, formatSeconds } from './format.ts';

const MOST_SIZES = 20;

const percent = (share: number) => `${Math.round(100 * share)}%`;
const firstFew = (values: string[]) =>
  [...values.slice(0, MOST_SIZES), ...(values.length > MOST_SIZES ? ['...'] : [])].join('  ');

function describeStructure({
  hasStructure,
  inside,
  insideByChance,
  clusters,
  strays,
}: ModelSummary): string {
  if (hasStructure) {
    return `${percent(inside)} of the ties' weight lies within clusters. By chance, ${percent(insideByChance)} would.`;
  }
  const verdict = 'This graph shows no community structure: no split does better than chance.';
  if (clusters <= strays.parts + 1 && inside === 1) return verdict;
  return `${verdict} ${percent(inside)} of the ties' weight lies within these clusters, but a random graph of the same degrees can be cut about as well, so they mean little.`;
}

function describeLevels({ levels, level }: ModelSummary): string {
  const counts = levels.map(
    (count, place) => `${place}: ${counted(count, 'cluster')}${place === level ? ' (shown)' : ''}`,
  );
  return `${counts.join(', ')}. Choose with --level.`;
}

function describeStrays({ strays: { parts, nodes } }: ModelSummary): string {
  return `${counted(parts, 'part')} with no path to the largest, of ${counted(nodes, 'node')} in all`;
}

/** What `cluster` and `update` print of the model that they made. */
export function describeModel(summary: ModelSummary & { seconds: Record<string, number> }): string {
  const {
    nodes,
    events,
    clusters,
    sizes,
    levels,
    strays,
    negativeShares,
    modularity,
    metrics,
    seconds,
  } = summary;
  const phases = Object.entries(seconds)
    .filter(([phase, time]) => phase !== 'total' && time >= seconds.total / 20)
    .map(([phase, time]) => `${phase} ${formatSeconds(time)}`);
  const table = formatColumns([
    ['Graph', `${counted(nodes, 'node')}, ${counted(events, 'event')}`],
    ['Clusters', `${formatCount(clusters)}, with modularity ${modularity.toFixed(3)}`],
    ['Sizes', firstFew(sizes.map(formatCount))],
    ...(negativeShares ? [['Negative', firstFew(negativeShares.map(percent))]] : []),
    ...(levels.length > 1 ? [['Levels', describeLevels(summary)]] : []),
    ...(strays.parts > 0 ? [['Apart', describeStrays(summary)]] : []),
    ...(metrics ? [['Scores', formatScores(metrics)]] : []),
    [
      'Time',
      `${formatSeconds(seconds.total)}${phases.length > 0 ? ` (${phases.join(', ')})` : ''}`,
    ],
  ]);
  return `${describeStructure(summary)}\n\n${table}`;
}
