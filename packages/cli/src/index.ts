import { flagsForAddressSpace } from '@driftgraph/core/internal';
import { Command, CommanderError } from 'commander';
import manifest from '../package.json' with { type: 'json' };
import { COMMANDS } from './commands/index.ts';
import { harmless } from './format.ts';
import { restartWith } from './restart.ts';

/** Messages quote arguments, and a misplaced one may be a Redis URL. */
const hidePasswords = (text: string) => text.replace(/(rediss?:\/+).*@/gi, '$1***@');

function createProgram([name]: string[]): Command {
  const program = new Command('driftgraph')
    .description(
      'Find the communities in a log of interactions, follow them over time, and forecast events.',
    )
    .version(manifest.version)
    .exitOverride()
    .configureOutput({ outputError: (message, write) => write(harmless(hidePasswords(message))) })
    .addHelpText(
      'after',
      `
Try it:
  driftgraph sample --out sample
  driftgraph cluster sample/events.csv --labels sample/labels.csv --out runs/sample

The exit code is 0 on success, 2 for bad input or usage, and 1 otherwise.`,
    );
  // Defining the flags of every command would slow each start.
  const needed = Object.hasOwn(COMMANDS, name) ? [COMMANDS[name]] : Object.values(COMMANDS);
  for (const addCommand of needed) addCommand(program);
  return program;
}

function reportFailure(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  const { name, message, stack } = error instanceof Error ? error : new Error(String(error));
  // These are faults in code, ours or a backbone's, and the stack shows where.
  const isBug = name === 'TypeError' || name === 'ReferenceError' || name === 'RangeError';
  process.stderr.write(`error: ${harmless(hidePasswords((isBug && stack) || message))}\n`);
  return name === 'InputError' ? 2 : 1;
}

function handleOutputErrors(): void {
  process.stdout.on('error', ({ code, message }) => {
    // A reader that has seen enough, such as `head`, is no reason to fail.
    if (code === 'EPIPE') return;
    process.exit(reportFailure(new Error(`Standard output cannot be written: ${message}`)));
  });
  // Losing the progress display should not lose the run.
  process.stderr.on('error', () => {});
}

/** Runs one command line, and returns its exit code. */
export async function main(args: string[]): Promise<number> {
  const missing = flagsForAddressSpace().filter((flag) => !process.execArgv.includes(flag));
  if (missing.length > 0) return restartWith(missing, args);
  handleOutputErrors();
  try {
    await createProgram(args).parseAsync(args, { from: 'user' });
    return 0;
  } catch (error) {
    return reportFailure(error);
  }
}
