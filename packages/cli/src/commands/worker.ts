import type { WorkerOptions } from '@driftgraph/runner/sweep';
import type { Command } from 'commander';
import { type CommonFlags, defineCommand, perform } from '../command.ts';
import { addMachineFlags, redisFlag, wholeNumber } from '../flags.ts';

export function addWorker(program: Command): void {
  const command = defineCommand(
    program,
    'worker',
    'Run the cells of sweeps that are queued on Redis, until stopped.',
    'worker --redis redis://localhost:6379 --data experiments',
  )
    .addOption(redisFlag('the Redis that the sweeps use').makeOptionMandatory())
    .option('--data <dir>', 'the only folder that cells may read (default: the current one)')
    .option(
      '--lock-seconds <n>',
      'how long a worker may be silent before its cell goes to another (default: 15)',
      wholeNumber(),
    );
  addMachineFlags(command).action((flags: WorkerOptions & CommonFlags) =>
    perform(flags, async (context) => {
      const { runWorker } = await import('@driftgraph/runner/sweep');
      const json = await runWorker(flags, context);
      return { json, text: `Cells: ${json.finished} finished, ${json.failed} failed.` };
    }),
  );
}
