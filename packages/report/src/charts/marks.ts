import { formatNumber } from '../format.ts';
import { html, type Markup } from '../markup.ts';
import { shapePath } from '../palette.ts';
import type { Chart } from './chart.ts';

/** A point in pixels. `base` is where its bar or area starts. */
interface Placed {
  readonly x: number;
  readonly y: number;
  readonly base: number;
  readonly value: number;
  readonly label?: string;
}

const DASHES = ['none', '7 4', '2 4', '10 4 2 4'];
const MOST_MARKED_POINTS = 30;

export const marker = (series: number, x: number, y: number, tip?: string): Markup =>
  html`<path d="${shapePath(series)}" transform="translate(${x} ${y}) scale(3.5)">${tip && html`<title>${tip}</title>`}</path>`;

const through = (points: readonly Placed[], edge: 'y' | 'base') =>
  points.map((point) => html`${point.x},${point[edge]} `);

/** One series, told from the others by shape and dash as well as by colour. */
export function drawSeries(
  chart: Chart,
  series: number,
  points: readonly Placed[],
  slotWidth: number,
): Markup {
  const tip = ({ label, value }: Placed) =>
    label ?? `${chart.series[series].name}: ${formatNumber(value)}`;
  if (chart.kind === 'area') {
    return html`<polygon opacity=".85" points="${through(points, 'y')}${through(points.toReversed(), 'base')}"/>`;
  }
  if (chart.kind === 'bar') {
    const width = (0.8 * slotWidth) / chart.series.length;
    return html`${points.map(
      (point) =>
        html`<rect x="${point.x - 0.4 * slotWidth + series * width}" y="${Math.min(point.y, point.base)}" width="${0.92 * width}" height="${Math.abs(point.base - point.y)}" rx="1.5"><title>${tip(point)}</title></rect>`,
    )}`;
  }
  const isLine = chart.kind === 'line';
  const marked = isLine && points.length > MOST_MARKED_POINTS ? points.slice(-1) : points;
  return html`${
    isLine &&
    html`<polyline class="line" stroke-dasharray="${DASHES[series % DASHES.length]}" points="${through(points, 'y')}"/>`
  }${marked.map((point) => marker(series, point.x, point.y, tip(point)))}${points.map(
    ({ x, y, label }) => label && html`<text x="${x + 7}" y="${y + 4}">${label}</text>`,
  )}`;
}
