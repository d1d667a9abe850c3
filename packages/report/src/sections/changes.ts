import type { Analysis } from '../analysis/analyse.ts';
import { chip, nodeLink } from '../buttons.ts';
import { countOf, formatNumber } from '../format.ts';
import { html } from '../markup.ts';
import type { Timeline } from '../report.ts';
import type { Section } from './parts.ts';

const MOST_WINDOWS = 300;
const MOST_PER_WINDOW = 8;
const MOVERS_NAMED = 3;

function describe({ kind, from, to, size }: Timeline['changes'][number]) {
  const arrow = from.length > 0 && to.length > 0 && ' → ';
  return html`<div data-cluster="${[...from, ...to].join(' ')}"><b class="kind">${kind}</b>${from.map(chip)}${arrow}${to.map(chip)} <span class="quiet">${countOf(size, 'node')}</span></div>`;
}

export function changeSection({ changes = [], periods, graph }: Analysis): Section {
  const byWindow = periods.map(() => ({
    movers: [] as number[],
    others: [] as (typeof changes)[0][],
  }));
  for (const change of changes) {
    if (change.node === undefined) byWindow[change.window].others.push(change);
    else byWindow[change.window].movers.push(change.node);
  }
  const changed = [...byWindow.entries()].filter(([, w]) => w.movers.length + w.others.length > 0);
  const rows = changed.slice(-MOST_WINDOWS).map(([window, { movers, others }]) => {
    const listed = others.sort((a, b) => b.size - a.size).slice(0, MOST_PER_WINDOW);
    const more = others.length - listed.length;
    return html`<tr><td class="number">${window}</td><td class="quiet time">${periods[window].name}</td>
<td>${listed.map(describe)}${more > 0 && html`<span class="quiet">and ${formatNumber(more)} more</span>`}</td>
<td class="number">${formatNumber(movers.length)}</td>
<td class="members">${movers.slice(0, MOVERS_NAMED).map((node) => nodeLink(graph.ids[node]))}${movers.length > MOVERS_NAMED && '…'}</td></tr>`;
  });
  if (rows.length === 0) return { title: 'Changes', note: 'Nothing changed.', body: html`` };
  const cut = changed.length > rows.length ? ` The last ${rows.length} of them are listed.` : '';
  return {
    title: 'Changes',
    note: `Each window that differs from the one before it.${cut}`,
    body: html`<div class="scroll tall"><table><thead><tr><th class="number">Window</th><th>Start</th><th>Clusters</th><th class="number">Moved</th><th></th></tr></thead><tbody>${rows}</tbody></table></div>`,
  };
}
