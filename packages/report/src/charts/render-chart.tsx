import { renderToString } from 'preact-render-to-string';
import { forXml } from '../format.ts';
import type { Chart } from './chart.ts';
import { Plot } from './plot.tsx';
import { headingHeight, SHEET_PADDING, Sheet } from './sheet.tsx';

const DARK =
  '@media(prefers-color-scheme:dark){svg:root{color:#e8ecf4!important}svg:root .sheet{fill:#181d27}}';

/**
 * The text of an SVG file that holds one chart, in light or dark as its reader prefers.
 *
 * @example renderChart({ kind: 'line', title: 'Loss', series: [{ name: 'TGC', y: [3, 2, 1.5] }] })
 */
export function renderChart(
  chart: Chart,
  { width = 720, height = 420 }: { width?: number; height?: number } = {},
): string {
  const inner = width - 2 * SHEET_PADDING;
  const size = { width: inner, height: height - headingHeight(chart.note, inner) - SHEET_PADDING };
  const svg = renderToString(
    <Sheet title={chart.title} note={chart.note} {...size}>
      <style>{DARK}</style>
      <Plot chart={chart} {...size} />
    </Sheet>,
  );
  return `${forXml(svg)}\n`;
}
