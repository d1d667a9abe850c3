import { formatTable } from '@driftgraph/datasets';
import { type CellResult, namesIn, type SummaryRow } from './summary.ts';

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

/** The measures that the Markdown table shows, and what it multiplies them by. */
const SHOWN: [name: RegExp, scale: number][] = [
  [
    /^(acc|nmi|embedding\.nmi|ari|f1|modularity|averagePrecision|auc|mrr|bothWay\.filtered\..*)$/,
    100,
  ],
  [/^(seenPairs\.(averagePrecision|mrr)|counts\.(bothWay\.filtered\.)?mrr)$/, 100],
  [/^(clusters|seconds)$/, 1],
];
/** The table gives the interval and the test for the first of these that was measured. */
const MAIN_MEASURES = ['embedding.nmi', 'nmi', 'modularity', 'mrr', 'bothWay.filtered.mrr'];

interface Column {
  readonly title: string;
  text(row: SummaryRow): string;
}

const titleOf = (name: string) => name.replace('bothWay.filtered.', '').replace('.', ' ');

function meanColumn(name: string, scale: number): Column {
  return {
    title: scale === 100 ? `${titleOf(name)} %` : name,
    text: ({ mean, deviation }) =>
      [mean[name], deviation[name]]
        .filter((value) => value !== undefined)
        .map((value) => (scale * value).toFixed(1))
        .join(' ± '),
  };
}

const percent = (value: number) => (100 * value).toFixed(1);
const formatInterval = (interval?: number[]) => interval?.map(percent).join(' to ') ?? '';

function testColumns(name: string): Column[] {
  const comparison = ({ versusFirst }: SummaryRow) => {
    if (!versusFirst[name]) return '';
    const { mean, interval, p } = versusFirst[name];
    const chance = p < 0.001 ? '< 0.001' : `= ${p.toFixed(3)}`;
    return `${mean > 0 ? '+' : ''}${percent(mean)} (${formatInterval(interval)}), p ${chance}`;
  };
  return [
    { title: `${titleOf(name)} 95% CI`, text: (row) => formatInterval(row.interval[name]) },
    { title: `${titleOf(name)} against first`, text: comparison },
  ];
}

/** A Markdown table of mean ± standard deviation, with scores in percent. */
export function formatSummary(rows: SummaryRow[]): string {
  const measured = namesIn(rows.map((row) => row.mean));
  const main = MAIN_MEASURES.find((name) => measured.includes(name));
  const columns: Column[] = [
    ...namesIn(rows.map(({ position }) => position)).map((title) => ({
      title,
      text: ({ position }: SummaryRow) => escapeMarkdown(String(position[title])),
    })),
    {
      title: 'seeds',
      text: ({ finished, failed }) =>
        failed > 0 ? `${finished} (${failed} failed)` : `${finished}`,
    },
    ...SHOWN.flatMap(([pattern, scale]) =>
      measured.filter((name) => pattern.test(name)).map((name) => meanColumn(name, scale)),
    ),
    ...(main ? testColumns(main).filter(({ text }) => rows.some(text)) : []),
  ];
  const header = columns.map(({ title }) => title);
  const body = rows.map((row) => columns.map(({ text }) => text(row)));
  const widths = header.map((title, at) =>
    Math.max(3, title.length, ...body.map((r) => r[at].length)),
  );
  const line = (cells: string[]) =>
    `| ${cells.map((cell, at) => cell.padEnd(widths[at])).join(' | ')} |`;
  return [header, widths.map((width) => '-'.repeat(width)), ...body].map(line).join('\n');
}
