import { html, Markup } from '../markup.ts';
import { paletteStyle } from '../palette.ts';
import type { Chart } from './chart.ts';
import { CHART_STYLE, drawChart } from './draw-chart.ts';

const SHEET_STYLE =
  '.sheet{fill:#fff}.chart .title{font-size:16px;font-weight:600;fill:#1b2230}' +
  '@media(prefers-color-scheme:dark){.sheet{fill:#181d27}.chart .title{fill:#e8ecf4}}';
const PADDING = 16;

/**
 * The text of an SVG file that holds one chart, in light or dark as its reader prefers.
 *
 * @example renderChart({ kind: 'line', title: 'Loss', series: [{ name: 'TGC', y: [3, 2, 1.5] }] })
 */
export function renderChart(
  chart: Chart,
  { width = 720, height = 420 }: { width?: number; height?: number } = {},
): string {
  const top = chart.note ? 60 : 42;
  return html`<svg xmlns="http://www.w3.org/2000/svg" class="chart" role="img" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}">
<title>${chart.title}</title>
<style>${new Markup(CHART_STYLE + SHEET_STYLE + paletteStyle())}</style>
<rect class="sheet" width="100%" height="100%" rx="8"/>
<text class="title" x="${PADDING}" y="28">${chart.title}</text>
<text x="${PADDING}" y="47">${chart.note}</text>
<g transform="translate(${PADDING} ${top})">${drawChart(chart, width - 2 * PADDING, height - top - PADDING)}</g>
</svg>
`.text;
}
