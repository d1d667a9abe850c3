import type { Chart } from '../charts/chart.ts';
import { drawChart } from '../charts/draw-chart.ts';
import { formatNumber } from '../format.ts';
import { html, type Markup } from '../markup.ts';
import type { Table } from '../report.ts';

export interface Section {
  readonly title: string;
  readonly note?: string;
  readonly body: Markup;
  /** It shares a row with its neighbour. */
  readonly half?: boolean;
}

export const FULL_WIDTH = 860;
const HALF_WIDTH = 400;

export function chartSection(chart: Chart, half = true): Section {
  const [width, height] = [half ? HALF_WIDTH : FULL_WIDTH, 240];
  return {
    title: chart.title,
    note: chart.note,
    half,
    body: html`<svg class="chart" role="img" aria-label="${chart.title}" viewBox="0 0 ${width} ${height}">${drawChart(chart, width, height)}</svg>`,
  };
}

export function tableSection({ title, note, header, rows }: Table): Section {
  const align = (column: number) =>
    column > 0 && (!header || rows.some((row) => typeof row[column] === 'number')) ? 'number' : '';
  const cells = (row: Table['rows'][number]) =>
    row.map(
      (cell, i) =>
        html`<td class="${align(i)}">${typeof cell === 'number' ? formatNumber(cell) : cell}</td>`,
    );
  return {
    title,
    note,
    half: (header?.length ?? 0) <= 4,
    body: html`<div class="scroll"><table>${
      header &&
      html`<thead><tr>${header.map((name, i) => html`<th class="${align(i)}">${name}</th>`)}</tr></thead>`
    }<tbody>${rows.map((row) => html`<tr>${cells(row)}</tr>`)}</tbody></table></div>`,
  };
}
