import type { RunContext } from '@driftgraph/runner';
import type { Command } from 'commander';
import { harmless } from './format.ts';
import { ProgressDisplay } from './progress-display.ts';

/** A command's result, for programs and for people. */
interface Outcome {
  readonly json: object;
  readonly text: string;
  /** Makes the command fail with this message, after the result has been printed. */
  readonly failure?: string;
}

/** The flags that every command has. */
export interface CommonFlags {
  json?: boolean;
  quiet?: boolean;
}

/** Adds a command that has the common flags, and examples under its help. */
export function defineCommand(
  parent: Command,
  name: string,
  description: string,
  ...examples: string[]
): Command {
  const lines = examples.map((example) => `\n  driftgraph ${example}`).join('');
  return parent
    .command(name)
    .description(description)
    .option('--json', 'print the result as one JSON object')
    .option('--quiet', 'show no progress')
    .addHelpText('after', lines && `\nExamples:${lines}`);
}

/** One Ctrl-C can arrive twice: from the terminal, and from a parent process that passes it on. */
const MILLISECONDS_OF_ECHO = 200;

/** Aborts on Ctrl-C or a request to end. A second one ends the process at once, as usual. */
function abortOnInterrupt(): AbortSignal {
  const controller = new AbortController();
  const abort = () => {
    const stopListening = () => process.off('SIGINT', abort).off('SIGTERM', abort);
    setTimeout(stopListening, MILLISECONDS_OF_ECHO).unref();
    controller.abort(new Error('Interrupted.'));
  };
  process.on('SIGINT', abort).on('SIGTERM', abort);
  return controller.signal;
}

/**
 * Does a command's work with progress and notes on standard error, and prints the outcome.
 * `work` should import its own packages, so that no other command pays for loading them.
 */
export async function perform(
  flags: CommonFlags,
  work: (context: Required<RunContext>) => Promise<Outcome>,
): Promise<void> {
  const { json, quiet } = flags;
  // The other flags are the library's options, and it refuses any that it does not know.
  delete flags.json;
  delete flags.quiet;
  const display = new ProgressDisplay();
  let signal: AbortSignal | undefined;
  const outcome = await work({
    onProgress: (progress) => quiet || display.show(progress),
    onNote: (note) => {
      display.clear();
      process.stderr.write(`note: ${harmless(note)}\n`);
    },
    // Work that never asks for the signal is simply ended by Ctrl-C.
    get signal() {
      signal ??= abortOnInterrupt();
      return signal;
    },
  }).finally(() => display.clear());
  process.stdout.write(`${harmless(json ? JSON.stringify(outcome.json) : outcome.text)}\n`);
  if (outcome.failure) throw new Error(outcome.failure);
}
