import { type ChildProcess, fork } from 'node:child_process';
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { flagsForAddressSpace } from '@driftgraph/core/internal';
import { type Cell, type Measures, moduleOf } from './cell.ts';

/** Options that belong to the machine, not to the experiment. */
export interface MachineOptions {
  threads?: number;
  device?: string;
}

/** The files of code that a cell with the user's own backbone ran, and when it began. */
export interface Loaded {
  readonly files: string[];
  readonly since: number;
}

export type Outcome =
  | { measures: Measures; loaded?: Loaded; error?: undefined }
  | { error: string; measures?: undefined; loaded?: undefined };

export interface SandboxRequest {
  readonly cell: Cell;
  readonly machine: MachineOptions;
}

/**
 * Runs cells, one at a time, in a process of its own. A cell that crashes or runs out of memory
 * ends only that process, and a busy one never holds up the caller's timers.
 */
export class Sandbox {
  readonly #machine: MachineOptions;
  readonly #script: string;
  #child?: ChildProcess;

  constructor({ threads, device }: MachineOptions) {
    this.#machine = { threads, device };
    const script = URL.parse('./sandbox-process.js', import.meta.url);
    if (!script || !existsSync(script)) {
      throw new Error(
        'Sweeps start processes from their own files, so do not bundle @driftgraph/runner.',
      );
    }
    this.#script = fileURLToPath(script);
  }

  /** Rejects only when aborted. */
  async run(cell: Cell, signal?: AbortSignal): Promise<Outcome> {
    signal?.throwIfAborted();
    // What a cell prints goes to standard error, as standard output is for the result.
    this.#child ??= fork(this.#script, {
      execArgv: flagsForAddressSpace(),
      stdio: ['ignore', 2, 2, 'ipc'],
    });
    const child = this.#child;
    const abort = () => child.kill('SIGKILL');
    signal?.addEventListener('abort', abort);
    const outcome = await new Promise<Outcome>((resolve) => {
      child.removeAllListeners('message').once('message', resolve);
      child.removeAllListeners('error').on('error', ({ message }) => resolve({ error: message }));
      child.removeAllListeners('exit').once('exit', (code, signalName) => {
        if (this.#child === child) this.#child = undefined;
        resolve({ error: `The process that ran it ended with ${signalName ?? `code ${code}`}.` });
      });
      child.send({ cell, machine: this.#machine } satisfies SandboxRequest);
    });
    signal?.removeEventListener('abort', abort);
    // A failure or the user's code may have left anything behind, so the next cell gets a new process.
    if (!outcome.measures || moduleOf(cell) !== undefined) this[Symbol.dispose]();
    signal?.throwIfAborted();
    return outcome;
  }

  [Symbol.dispose](): void {
    this.#child?.kill('SIGKILL');
    this.#child = undefined;
  }
}
