import type { Analysis } from '../analysis/analyse.ts';
import type { ClusterSummary } from '../analysis/cluster-summaries.ts';
import { chip, nodeLink } from '../buttons.ts';
import { formatNumber, formatShare } from '../format.ts';
import { html } from '../markup.ts';
import { colourClass } from '../palette.ts';
import { sum } from './activity.ts';
import type { Section } from './parts.ts';

const [SPARK_WIDTH, SPARK_HEIGHT, MOST_SPARK_STEPS] = [140, 22, 70];

function sparkline({ id, within, between }: ClusterSummary) {
  const pool = Math.ceil(within.length / MOST_SPARK_STEPS);
  const [inside, outside] = [within, between].map((counts) =>
    Array.from({ length: Math.ceil(counts.length / pool) }, (_, step) => {
      const pooled = counts.subarray(step * pool, (step + 1) * pool);
      return sum(pooled) / pooled.length;
    }),
  );
  const all = inside.map((count, step) => count + outside[step]);
  const highest = Math.max(...all) || 1;
  const outline = (counts: number[]) =>
    html`M0 ${SPARK_HEIGHT}${counts.map(
      (count, step) =>
        html`V${SPARK_HEIGHT * (1 - count / highest)}H${(SPARK_WIDTH * (step + 1)) / counts.length}`,
    )}V${SPARK_HEIGHT}z`;
  return html`<svg class="spark ${colourClass(id)}" viewBox="0 0 ${SPARK_WIDTH} ${SPARK_HEIGHT}"><path opacity=".3" d="${outline(all)}"/><path d="${outline(inside)}"/></svg>`;
}

export function clusterSection({ shown, clusterCount, graph, changes }: Analysis): Section {
  const largest = Math.max(...shown.map(({ size }) => size));
  const rows = shown.map((cluster) => {
    const { id, size, born, last, within, between, central } = cluster;
    return html`<tr data-cluster="${id}"><td>${chip(id)}</td>
<td class="number">${formatNumber(size)}</td>
<td><svg class="size ${colourClass(id)}" viewBox="0 0 80 8"><rect width="${Math.max(1, (80 * size) / largest)}" height="8" rx="2"/></svg></td>
${changes && html`<td class="number">${born}${last > born && html`–${last}`}</td>`}
<td class="number">${formatShare(sum(within) / (sum(within) + sum(between)))}</td>
<td>${sparkline(cluster)}</td>
<td class="members">${central.map((node) => nodeLink(graph.ids[node]))}</td></tr>`;
  });
  const cut =
    clusterCount > shown.length
      ? ` This page draws the ${shown.length} largest of ${formatNumber(clusterCount)} clusters.`
      : '';
  return {
    title: 'Clusters',
    note: `Solid activity is within the cluster, and pale is with others. Central members have the most events within it.${cut}`,
    body: html`<div class="scroll"><table><thead><tr><th>Cluster</th><th class="number">${changes ? 'Peak size' : 'Nodes'}</th><th></th>${
      changes && html`<th class="number">Windows</th>`
    }<th class="number">Within</th><th>Activity</th><th>Central members</th></tr></thead><tbody>${rows}</tbody></table></div>`,
  };
}
