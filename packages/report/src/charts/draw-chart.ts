import { html, type Markup } from '../markup.ts';
import { colourClass } from '../palette.ts';
import type { Axis, Chart } from './chart.ts';
import { drawSeries, marker } from './marks.ts';
import { domainOf, scaleOf, ticksOf } from './scale.ts';

export const CHART_STYLE: string =
  '.chart{font:12px system-ui,sans-serif}.chart g{fill:currentColor}.chart text{fill:#596273}' +
  '.chart .line{fill:none;stroke:currentColor;stroke-width:2;stroke-linejoin:round}' +
  '.chart line{stroke:#8792a5;stroke-opacity:.25}' +
  '.chart .mark{stroke-opacity:1;stroke-dasharray:3 3}' +
  '@media(prefers-color-scheme:dark){.chart text{fill:#a3adbf}}';

const CHARACTER_WIDTH = 7;
const LINE_HEIGHT = 18;

const canShow = (value: number, axis: Axis) => Number.isFinite(value) && (!axis.log || value > 0);

function pointsOf({ kind, series, x: xAxis = {}, y: yAxis = {} }: Chart) {
  const stack: number[] = [];
  return series.map(({ x, y, labels }) =>
    Array.from(y, (value, i) => {
      const base = stack[i] ?? 0;
      if (kind === 'area') stack[i] = base + value;
      return { x: x?.[i] ?? i + 1, y: base + value, base, value, label: labels?.[i] };
    }).filter((point) => canShow(point.x, xAxis) && canShow(point.y, yAxis)),
  );
}

function drawLegend({ series }: Chart, left: number, right: number) {
  if (series.length < 2) return { markup: html``, height: 0 };
  let [x, y] = [left, 12];
  const entries = series.map(({ name }, index) => {
    const width = 28 + name.length * CHARACTER_WIDTH;
    if (x > left && x + width > right) [x, y] = [left, y + LINE_HEIGHT];
    const entry = html`<g class="${colourClass(index)}">${marker(index, x + 4, y - 4)}<text x="${x + 13}" y="${y}">${name}</text></g>`;
    x += width;
    return entry;
  });
  return { markup: html`${entries}`, height: y + 6 };
}

/** The contents of an SVG element of that size and of the class `chart`. */
export function drawChart(chart: Chart, width: number, height: number): Markup {
  const { kind, categories, mark, x: xAxis = {}, y: yAxis = {} } = chart;
  const points = pointsOf(chart);
  const [xs, ys] = (['x', 'y'] as const).map((key) => points.flat().map((point) => point[key]));
  const fromZero = (kind === 'bar' || kind === 'area') && !yAxis.log;
  const slotted = kind === 'bar' || categories !== undefined;
  const xDomain = slotted
    ? domainOf(
        xs.flatMap((x) => [x - 0.5, x + 0.5]),
        xAxis,
        0,
      )
    : domainOf(xs, xAxis, { area: 0, line: 0.02, scatter: 0.08 }[kind]);
  const yDomain = domainOf(fromZero ? [0, ...ys] : ys, yAxis, 0.06);
  if (fromZero && ys.every((y) => y >= 0)) yDomain[0] = 0;

  const leastStep = (values: number[]) => (values.every(Number.isInteger) ? 1 : 0);
  const yTicks = ticksOf(yDomain, yAxis, height / 40, leastStep(ys));
  const tickWidth = CHARACTER_WIDTH * Math.max(0, ...yTicks.map(({ text }) => text.length));
  const [left, right] = [tickWidth + (yAxis.label ? 28 : 10), width - 12];
  const legend = drawLegend(chart, left, right);
  const [top, bottom] = [legend.height + 10, height - (xAxis.label ? 40 : 24)];
  const xTicks =
    categories?.map((text, i) => ({ value: i + 1, text })) ??
    ticksOf(xDomain, xAxis, (right - left) / (xDomain[1] > 1e6 ? 110 : 50), leastStep(xs));
  const toX = scaleOf(xDomain, xAxis, left, right);
  const toY = scaleOf(yDomain, yAxis, bottom, top);
  const centred = (x: number, y: number, text: string) => {
    const half = (text.length * CHARACTER_WIDTH) / 2;
    return html`<text x="${Math.max(half, Math.min(x, width - half))}" y="${y}" text-anchor="middle">${text}</text>`;
  };

  return html`${[
    yTicks.map(
      ({ value, text }) =>
        html`<line x1="${left}" x2="${right}" y1="${toY(value)}" y2="${toY(value)}"/><text x="${left - 8}" y="${toY(value) + 4}" text-anchor="end">${text}</text>`,
    ),
    xTicks.map(({ value, text }) => centred(toX(value), bottom + LINE_HEIGHT, text)),
    xAxis.label && centred((left + right) / 2, height - 4, xAxis.label),
    yAxis.label &&
      html`<text transform="translate(12 ${(top + bottom) / 2}) rotate(-90)" text-anchor="middle">${yAxis.label}</text>`,
    mark &&
      html`<line class="mark" x1="${toX(mark.x)}" x2="${toX(mark.x)}" y1="${top + 4}" y2="${bottom}"/>${centred(toX(mark.x), top, mark.label)}`,
    points.map((series, index) => {
      const placed = series.map((point) => ({
        ...point,
        x: toX(point.x),
        y: toY(point.y),
        base: fromZero ? toY(point.base) : bottom,
      }));
      return html`<g class="${colourClass(index)}">${drawSeries(chart, index, placed, toX(2) - toX(1))}</g>`;
    }),
    legend.markup,
  ]}`;
}
