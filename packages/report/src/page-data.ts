import { gzipSync } from 'node:zlib';
import type { Analysis } from './analysis/analyse.ts';
import { Markup } from './markup.ts';
import { OFFSET_STEPS, type PackedData } from './page/packed-data.ts';

const pack = (data: string | Uint8Array | Int16Array | Int32Array) =>
  gzipSync(data, { level: 3 }).toString('base64');

/** The discs in a frame that starts at 0, 0 and is 1 wide. */
function fitMap({ map: { offsets, discs }, shown }: Analysis): PackedData['map'] {
  const margin = 0.35 * Math.max(...discs.map(({ radius }) => radius));
  const [[left, right], [top, bottom]] = (['x', 'y'] as const).map((key) => [
    Math.min(...discs.map((disc) => disc[key] - disc.radius)) - margin,
    Math.max(...discs.map((disc) => disc[key] + disc.radius)) + margin,
  ]);
  const fit = (length: number) => +(length / (right - left)).toFixed(4);
  return {
    height: fit(bottom - top),
    discs: discs.map(({ x, y, radius }, slot) => ({
      cluster: shown[slot].id,
      size: shown[slot].size,
      x: fit(x - left),
      y: fit(y - top),
      radius: fit(radius),
    })),
    offsets: pack(new Int16Array(offsets.map((offset) => offset * OFFSET_STEPS))),
  };
}

/** What the page's script needs, as JSON in which no character can end a script element. */
export function pageData(analysis: Analysis): Markup {
  const { graph, listed, periods, confidence } = analysis;
  const column = (values: ArrayLike<number>) => pack(listed.map((node) => values[node]));
  const paths = new Int32Array(listed.length * periods.length);
  analysis.paths.forEach((clusters, period) => {
    for (let i = 0; i < listed.length; i++)
      paths[i * periods.length + period] = clusters[listed[i]];
  });
  const data: PackedData = {
    isTimeline: analysis.changes !== undefined,
    periods: periods.map(({ name }) => name),
    ids: pack(JSON.stringify(Array.from(listed, (node) => graph.ids[node]))),
    home: column(analysis.home),
    eventCounts: column(analysis.eventCounts),
    confidence: confidence && pack(Uint8Array.from(listed, (n) => Math.round(100 * confidence[n]))),
    paths: pack(paths),
    map: fitMap(analysis),
  };
  return new Markup(JSON.stringify(data));
}
