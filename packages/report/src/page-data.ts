import { gzipSync } from 'node:zlib';
import type { Analysis } from './analysis/analyse.ts';
import { Markup } from './markup.ts';
import { MAP_SIZE, type PackedData } from './page/packed-data.ts';

const pack = (data: string | Uint8Array | Int16Array | Int32Array) =>
  gzipSync(data, { level: 4 }).toString('base64');

/** Scales the map to whole numbers from 0 to `MAP_SIZE`, with −1 for a node that is not on it. */
function fitMap({ map: { positions, discs }, shown }: Analysis) {
  const placed = discs.filter(({ radius }) => radius > 0);
  const [[left, right], [top, bottom]] = (['x', 'y'] as const).map((key) => [
    Math.min(...placed.map((disc) => disc[key] - 1.3 * disc.radius)),
    Math.max(...placed.map((disc) => disc[key] + 1.3 * disc.radius)),
  ]);
  const scale = MAP_SIZE / Math.max(right - left, bottom - top);
  const fit = (value: number, origin: number) => Math.max(0, Math.round((value - origin) * scale));
  return {
    width: fit(right, left),
    height: fit(bottom, top),
    labels: placed.map((disc) => ({
      cluster: shown[discs.indexOf(disc)].id,
      x: fit(disc.x, left),
      y: fit(disc.y, top),
    })),
    positions: pack(
      Int16Array.from(positions, (value, i) =>
        Number.isNaN(value) ? -1 : fit(value, i % 2 === 0 ? left : top),
      ),
    ),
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
