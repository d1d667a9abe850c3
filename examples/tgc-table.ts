// TGC's main table: the last model of each run, with the true K, beside the paper's figures.
import { folderFor, percent, runGrid, seedsOr } from './setup.ts';
import { labelledData, meanOf, PAPER_SETS } from './tgc-setup.ts';

const MEASURES = ['acc', 'nmi', 'ari', 'f1'];
/** Liu et al., ICLR 2024, in the order of the measures. */
const PAPER: Record<string, string> = {
  patent: '50.4 / 25.0 / 18.8 / 38.7',
  school: '99.7 / 99.4 / 99.3 / 99.7',
  dblp: '48.8 / 37.1 / 22.9 / 45.0',
  brain: '44.3 / 50.7 / 30.0 / 44.4',
  arxivai: '73.6 / 42.5 / 49.0 / 57.9',
  arxivcs: '40.0 / 43.9 / 36.1 / 25.5',
};

const folder = await folderFor('tgc-table');
const summary = await runGrid(folder, {
  data: await labelledData(folder, PAPER_SETS),
  seeds: seedsOr(5),
});
const columns = (cell: (measure: string) => string) =>
  Object.fromEntries(MEASURES.map((measure) => [measure.toUpperCase(), cell(measure)]));
console.table([
  ...summary.map((row) => ({
    data: row.position.data,
    ...columns((measure) => percent(row, measure)),
    'the paper': PAPER[String(row.position.data)] ?? '',
  })),
  { data: 'mean', ...columns((measure) => (100 * meanOf(summary, measure)).toFixed(1)) },
]);
