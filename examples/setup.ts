// What the experiments share: their flags, their folder, and how they run a grid.
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { type Chart, renderChart } from '@driftgraph/report';
import { type Grid, runSweep, type SummaryRow } from '@driftgraph/runner/sweep';

const { values } = parseArgs({
  options: {
    quick: { type: 'boolean', default: false },
    data: { type: 'string' },
    models: { type: 'string' },
    seeds: { type: 'string' },
    dimensions: { type: 'string', default: '64' },
    threads: { type: 'string' },
    redis: { type: 'string' },
    out: { type: 'string', default: 'runs' },
  },
});

export const quick: boolean = values.quick;
export const dimensions: number = Number(values.dimensions);
export const threads: number | undefined = values.threads ? Number(values.threads) : undefined;

/** The sets that `--data` names, or the usual ones. */
export const dataNames = (usual: string[]): string[] => values.data?.split(',') ?? usual;

/** The seeds that `--seeds` names, or the first `usual`. */
export const seedsOr = (usual: number): number[] =>
  values.seeds?.split(',').map(Number) ?? [...Array(quick ? 1 : usual).keys()];

/** Creates the example's folder, and returns its path. */
export async function folderFor(example: string): Promise<string> {
  const folder = join(values.out, quick ? `${example}-quick` : example);
  await mkdir(folder, { recursive: true });
  return folder;
}

/** Runs the models that `--models` names, or all. Run again, it skips the cells that had finished. */
export async function runGrid(folder: string, grid: Grid): Promise<SummaryRow[]> {
  const chosen = Object.entries(grid.models ?? {}).filter(
    ([name]) => values.models?.split(',').includes(name) ?? true,
  );
  if (grid.models && chosen.length === 0) return [];
  const { summary, failed } = await runSweep(
    { seeds: seedsOr(3), ...grid, models: grid.models && Object.fromEntries(chosen) },
    { out: join(folder, 'sweep'), threads, redis: values.redis },
    {
      onNote: console.error,
      onProgress: ({ done, total }) => console.error(`${done} of ${total} runs`),
    },
  );
  if (failed > 0) process.exitCode = 1;
  return summary;
}

/** A measure in percent, with its spread where there are several seeds. */
export function percent({ mean, deviation }: SummaryRow, measure: string, digits = 1): string {
  return [mean[measure], deviation[measure]]
    .filter((value) => value !== undefined)
    .map((value) => (100 * value).toFixed(digits))
    .join(' ± ');
}

export async function saveChart(folder: string, name: string, chart: Chart): Promise<void> {
  const path = join(folder, `${name}.svg`);
  await writeFile(path, renderChart(chart));
  console.log(`Wrote ${path}`);
}
