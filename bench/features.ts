// Every feature once, through the library and the command line, on generated inputs of three sizes.
// Usage: pnpm bench [FEATURE…] [SIZE…], such as `pnpm bench cluster track tenfold`.
import { CLUSTERING_FEATURES } from './features/clustering.ts';
import { FILE_FEATURES } from './features/files.ts';
import { FORECASTING_FEATURES } from './features/forecasting.ts';
import { TRACKING_FEATURES } from './features/tracking.ts';
import { runCli, scratchFolder, secondsOf } from './harness.ts';

const FEATURES = {
  ...FILE_FEATURES,
  ...CLUSTERING_FEATURES,
  ...TRACKING_FEATURES,
  ...FORECASTING_FEATURES,
};
const SIZES: Record<string, (usual: number) => number> = {
  tiny: () => 100,
  usual: (usual) => usual,
  tenfold: (usual) => 10 * usual,
};
const HEADER = ['Feature', 'Input', 'Rows', 'Library, s', 'Command, s', 'Peak, MB'];

const words = process.argv.slice(2);
const names = [...Object.keys(FEATURES), ...Object.keys(SIZES)];
const unknown = words.find((word) => !names.some((name) => name.startsWith(word)));
if (unknown) throw new Error(`"${unknown}" is not one of ${names.join(', ')}.`);

/** The entries that the arguments name, or all if they name none. */
function chosen<Value>(all: Record<string, Value>): [string, Value][] {
  const entries = Object.entries(all);
  const named = entries.filter(([name]) => words.some((word) => name.startsWith(word)));
  return named.length > 0 ? named : entries;
}

const printRow = (cells: string[]) => console.log(`| ${cells.join(' | ')} |`);

printRow(HEADER);
printRow(HEADER.map((_, column) => (column < 2 ? '---' : '--:')));
for (const [name, { usual, worksInChild, phase, prepare }] of chosen(FEATURES)) {
  let usualFigures: number[] | undefined;
  for (const [size, rowsFor] of chosen(SIZES)) {
    using folder = scratchFolder();
    const rows = rowsFor(usual);
    const { library, command } = await prepare(folder.path, rows);
    const librarySeconds = await secondsOf(library);
    const { json, seconds, megabytes } = runCli(...command);
    const figures = [librarySeconds, phase ? json.seconds[phase] : seconds, megabytes];
    const cells = figures.map((figure, column) => {
      const growth = usualFigures ? ` (${(figure / usualFigures[column]).toFixed(1)}×)` : '';
      return figure.toFixed([3, 2, 0][column]) + growth;
    });
    if (worksInChild || phase) cells[2] = '–';
    printRow([name, size, rows.toLocaleString('en'), ...cells]);
    if (size === 'usual') usualFigures = figures;
  }
}
