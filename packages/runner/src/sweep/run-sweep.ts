import { dirname } from 'node:path';
import { checkOptions, InputError, type OptionNames } from '@driftgraph/core';
import type { RunContext } from '../run-context.ts';
import { claimRunFolder, type OutputOptions } from '../run-folder.ts';
import type { Cell } from './cell.ts';
import { DataFolder } from './data-folder.ts';
import { FinishedCells, type SweepRecord } from './finished-cells.ts';
import { expandGrid, type Grid, type PlacedCell, readGrid } from './grid.ts';
import { runOnQueue } from './run-on-queue.ts';
import { type MachineOptions, type Outcome, Sandbox } from './sandbox.ts';
import { type CellResult, type SummaryRow, summarise } from './summary.ts';
import { formatResults, formatSummary } from './tables.ts';

export interface SweepOptions extends OutputOptions, MachineOptions {
  /** The folder that the grid's paths start from. Default: the grid file's, or the current one. */
  data?: string;
  /** Run the cells on workers, through this Redis. */
  redis?: string;
}

const SWEEP_OPTIONS: OptionNames<SweepOptions> = {
  out: true,
  force: true,
  threads: true,
  device: true,
  data: true,
  redis: true,
};

export interface Sweep {
  /** In the order of the grid. */
  readonly results: CellResult[];
  readonly summary: SummaryRow[];
  /** The summary as Markdown. */
  readonly table: string;
  /** How many cells had finished in an earlier run. */
  readonly skipped: number;
  readonly failed: number;
}

async function* runHere(
  cells: ReadonlyMap<string, Cell>,
  machine: MachineOptions,
  { signal }: RunContext,
): AsyncGenerator<[key: string, outcome: Outcome]> {
  using sandbox = new Sandbox(machine);
  for (const [key, cell] of cells) yield [key, await sandbox.run(cell, signal)];
}

/** A cell with its key and what to run, or with the reason why it cannot be run. */
type Planned = PlacedCell & ({ key: string; job: Cell } | { key?: undefined; error: string });

async function plan(cells: PlacedCell[], folder: DataFolder, remote: boolean): Promise<Planned[]> {
  const planned: Planned[] = [];
  for (const placed of cells) {
    try {
      const { key, located } = await folder.locate(placed.cell);
      planned.push({ ...placed, key, job: remote ? folder.portable(placed.cell) : located });
    } catch (error) {
      planned.push({ ...placed, error: (error as Error).message });
    }
  }
  return planned;
}

function describe({ position, cell }: PlacedCell): string {
  const parts = Object.entries({ ...position, seed: cell.seed });
  return parts.map(([name, value]) => `${name} ${value}`).join(', ');
}

/**
 * Runs every cell of a grid, given as an object or as the path of a JSON file. With `out`, each
 * result is written as it ends, and cells that finished there before are skipped.
 */
export async function runSweep(
  grid: Grid | string,
  options: SweepOptions = {},
  context: RunContext = {},
): Promise<Sweep> {
  checkOptions('runSweep', options, SWEEP_OPTIONS);
  const { redis, force, data = typeof grid === 'string' ? dirname(grid) : '.' } = options;
  const cells =
    typeof grid === 'string'
      ? expandGrid(grid, await readGrid(grid))
      : expandGrid('The grid', grid);
  const folder = await claimRunFolder({ ...options, continues: 'sweep' }, [
    'results.csv',
    'summary.md',
  ]);
  const dataFolder = new DataFolder(data, { confined: redis !== undefined });
  const earlier = force ? undefined : (folder?.earlier as SweepRecord | undefined);
  const finished = new FinishedCells(earlier ?? {}, dataFolder);
  // Workers run no modules, and their folder would refuse to look at files outside it.
  if (redis === undefined) await finished.forgetStale();
  const errors = new Map<string, string>();

  const planned = await plan(cells, dataFolder, redis !== undefined);
  const faults = new Set(planned.flatMap((cell) => (cell.key === undefined ? cell.error : [])));
  if (planned.every(({ key }) => key === undefined)) throw new InputError([...faults][0]);
  for (const fault of faults) context.onNote?.(`Some cells cannot run: ${fault}`);
  const keyed = planned.filter((cell) => cell.key !== undefined);
  const open = keyed.filter(({ key }) => !finished.measures.has(key));

  const resultsSoFar = (): CellResult[] =>
    planned.flatMap((each) => {
      const measures = each.key === undefined ? undefined : finished.measures.get(each.key);
      const error = each.key === undefined ? each.error : errors.get(each.key);
      const { position, cell } = each;
      return measures || error !== undefined ? { position, seed: cell.seed, measures, error } : [];
    });
  const save = async (): Promise<Sweep> => {
    const results = resultsSoFar();
    const summary = summarise(results);
    const table = formatSummary(summary);
    // Cells that have left the grid stay on record, in case they come back.
    await folder?.write(
      { 'results.csv': formatResults(results), 'summary.md': `${table}\n` },
      { command: 'sweep', ...finished.record },
    );
    const failed = results.filter(({ measures }) => !measures).length;
    return { results, summary, table, skipped: keyed.length - open.length, failed };
  };
  if (open.length === 0) return save();

  const jobs = new Map(open.map(({ key, job }) => [key, job]));
  const outcomes =
    redis === undefined
      ? runHere(jobs, options, context)
      : runOnQueue(jobs, { redis, force }, context);
  let done = 0;
  context.onProgress?.({ phase: 'cells', done, total: jobs.size });
  for await (const [key, { measures, loaded, error }] of outcomes) {
    if (measures) await finished.add(key, measures, loaded);
    else errors.set(key, error);
    const failure = measures ? undefined : open.find((cell) => cell.key === key);
    if (failure) context.onNote?.(`The cell with ${describe(failure)} failed: ${error}`);
    context.onProgress?.({ phase: 'cells', done: ++done, total: jobs.size });
    if (done < jobs.size) await save();
  }
  return save();
}
