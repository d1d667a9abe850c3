import { join, parse } from 'node:path';
import { counted } from '@driftgraph/core';
import type { SweepOptions } from '@driftgraph/runner/sweep';
import type { Command } from 'commander';
import { type CommonFlags, defineCommand, perform } from '../command.ts';
import { addMachineFlags, redisFlag } from '../flags.ts';

export function addSweep(program: Command): void {
  const command = defineCommand(
    program,
    'sweep',
    'Run a grid of data sets, models, options and seeds.',
    'sweep grid.json',
    'sweep grid.json --redis redis://localhost:6379',
  )
    .argument(
      '<grid>',
      'JSON such as {"data": ["calls.csv"], "options": {"history": [1, 3]}, "seeds": [1, 2]}',
    )
    .option('--out <dir>', 'the folder for the results (default: GRID-results, beside the grid)')
    .option('--force', 'run finished cells again, or replace another kind of run')
    .option('--data <dir>', "where the grid's paths start (default: the grid's folder)")
    .addOption(redisFlag('run the cells on workers, through this Redis'));
  addMachineFlags(command).action((grid: string, flags: SweepOptions & CommonFlags) =>
    perform(flags, async (context) => {
      const { runSweep } = await import('@driftgraph/runner/sweep');
      const { dir, name } = parse(grid);
      const { out = join(dir, `${name}-results`) } = flags;
      const { table, ...json } = await runSweep(grid, { ...flags, out }, context);
      const { results, skipped, failed } = json;
      const counts = `Cells: ${results.length - skipped - failed} run, ${skipped} done before, ${failed} failed.`;
      const text = `${table}\n\n${counts} Wrote ${join(out, 'results.csv')}.`;
      return {
        json,
        text,
        failure: failed > 0 ? `${failed} of ${counted(results.length, 'cell')} failed.` : undefined,
      };
    }),
  );
}
