import { formatTable } from '@driftgraph/datasets';
import { deviation, groups, mean } from 'd3-array';
import type { Measures } from './cell.ts';
import type { Position } from './grid.ts';

/** A cell that has ended: it has `measures` or an `error`. */
export interface CellResult {
  readonly position: Position;
  readonly seed: number;
  readonly measures?: Measures;
  readonly error?: string;
}

/** The cells that differ only in their seed. */
export interface SummaryRow {
  readonly position: Position;
  readonly finished: number;
  readonly failed: number;
  readonly mean: Measures;
  /** The sample standard deviation. It takes two seeds. */
  readonly deviation: Measures;
}

/** The measures that the Markdown table shows, and what it multiplies them by. */
const SHOWN: [name: RegExp, scale: number][] = [
  [/^(acc|nmi|ari|f1|modularity|averagePrecision|auc|bothWay\.filtered\..*)$/, 100],
  [/^(clusters|seconds)$/, 1],
];

const namesIn = (records: (object | undefined)[]) => [
  ...new Set(records.flatMap((record) => Object.keys(record ?? {}))),
];

export function summarise(results: CellResult[]): SummaryRow[] {
  return groups(results, ({ position }) => JSON.stringify(position)).map(([, cells]) => {
    const finished = cells.flatMap(({ measures }) => (measures ? [measures] : []));
    const over = (statistic: (values: number[]) => number | undefined): Measures =>
      Object.fromEntries(
        namesIn(finished)
          .map((name) => [name, statistic(finished.map((measures) => measures[name]))])
          .filter(([, value]) => value !== undefined),
      );
    return {
      position: cells[0].position,
      finished: finished.length,
      failed: cells.length - finished.length,
      mean: over(mean),
      deviation: over(deviation),
    };
  });
}

/** `results.csv`: a row for each cell. */
export function formatResults(results: CellResult[]): string {
  const axes = namesIn(results.map(({ position }) => position));
  const measured = namesIn(results.map(({ measures }) => measures)).filter(
    (n) => !axes.includes(n),
  );
  return formatTable(
    [...axes, 'seed', ...measured, 'error'],
    results.map(({ position, seed, measures, error = '' }) => [
      ...axes.map((name) => String(position[name])),
      seed,
      ...measured.map((name) => measures?.[name] ?? ''),
      error,
    ]),
  );
}

const escapeMarkdown = (text: string) =>
  text.replace(/[\r\n]+/g, ' ').replace(/[\\`*_[\]<>|&~$]/g, '\\$&');

/** A Markdown table of mean ± standard deviation, with scores in percent. */
export function formatSummary(rows: SummaryRow[]): string {
  const axes = namesIn(rows.map(({ position }) => position));
  const measured = namesIn(rows.map((row) => row.mean));
  const shown = SHOWN.flatMap(([pattern, scale]) =>
    measured.filter((name) => pattern.test(name)).map((name) => ({ name, scale })),
  );
  const header = [
    ...axes,
    'seeds',
    ...shown.map(({ name, scale }) => (scale === 100 ? `${name.split('.').pop()} %` : name)),
  ];
  const body = rows.map((row) => [
    ...axes.map((name) => escapeMarkdown(String(row.position[name]))),
    row.failed > 0 ? `${row.finished} (${row.failed} failed)` : String(row.finished),
    ...shown.map(({ name, scale }) =>
      [row.mean[name], row.deviation[name]]
        .filter((value) => value !== undefined)
        .map((value) => (scale * value).toFixed(1))
        .join(' ± '),
    ),
  ]);
  const widths = header.map((title, at) =>
    Math.max(3, title.length, ...body.map((r) => r[at].length)),
  );
  const line = (cells: string[]) =>
    `| ${cells.map((cell, at) => cell.padEnd(widths[at])).join(' | ')} |`;
  return [header, widths.map((width) => '-'.repeat(width)), ...body].map(line).join('\n');
}
