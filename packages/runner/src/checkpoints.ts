import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError, type State } from '@driftgraph/core';
import { quietPause } from '@driftgraph/core/internal';
import { encodeModelFile, readModelFile, writeModelFile } from '@driftgraph/store';
import type { RunContext } from './run-context.ts';
import { CHECKPOINT_FILE, type OutputOptions, type RunFolder } from './run-folder.ts';

export interface ResumeOptions extends OutputOptions {
  /** Go on with the run in `out`. */
  resume?: boolean;
}

/** Work in progress, or its input, as JSON and arrays. */
interface Snapshot<Meta> {
  readonly meta: Meta;
  readonly state: State;
}

/** What two runs must share for one to go on from the other. */
interface RunIdentity {
  /** A hash of the input as it was understood, so a file's name and row order do not count. */
  readonly data: string;
  readonly settings: object;
}

export async function identityOf(
  { meta, state }: Snapshot<unknown>,
  settings: object,
  signal?: AbortSignal,
): Promise<RunIdentity> {
  const pause = quietPause(signal);
  const hash = createHash('sha256');
  for (const piece of encodeModelFile({ kind: 'input', metadata: meta, arrays: state })) {
    hash.update(piece);
    await pause(piece.length);
  }
  return { data: hash.digest('hex'), settings };
}

/** Throws unless the run in `path` has the same data and settings. */
function checkSameRun(path: string, saved: RunIdentity, now: RunIdentity): void {
  const refuse = (difference: string) => {
    throw new InputError(
      `The run in ${path} had ${difference}. Resume it with the same, or pass --force without --resume to start again.`,
    );
  };
  if (saved.data !== now.data) refuse('other data');
  const [before, after]: Record<string, unknown>[] = [{ ...saved.settings }, { ...now.settings }];
  for (const name of Object.keys({ ...before, ...after })) {
    const [was, is] = [before[name], after[name]].map(
      (value) => JSON.stringify(value) ?? 'not given',
    );
    if (was !== is) refuse(`other options: ${name} was ${was}, and is now ${is}`);
  }
}

/** The checkpoint of one run in its folder. Writing the run's results removes it. */
export class Checkpoints<Meta> {
  readonly identity: RunIdentity;
  readonly #folder: RunFolder;
  readonly #path: string;
  readonly #kind: string;
  #saved = false;

  constructor(folder: RunFolder, kind: string, identity: RunIdentity) {
    this.identity = identity;
    this.#folder = folder;
    this.#path = join(folder.path, CHECKPOINT_FILE);
    this.#kind = `${kind}-checkpoint`;
  }

  /** What `resume` finds, if asked for: a checkpoint, a finished run's results, or neither. */
  async find(
    { resume, force }: ResumeOptions,
    { onNote }: RunContext,
  ): Promise<{ checkpoint?: Snapshot<Meta>; results?: unknown }> {
    if (!resume) return {};
    const checkpoint = await this.#read(onNote);
    if (checkpoint) return { checkpoint };
    const { path, earlier } = this.#folder;
    if (earlier && !force) {
      checkSameRun(path, earlier.identity as RunIdentity, this.identity);
      onNote?.(`The run in ${path} had finished. These are its results.`);
      return { results: earlier.results };
    }
    onNote?.(
      `There is no checkpoint in ${path} to go on from, so the run starts from the beginning.`,
    );
    return {};
  }

  async #read(onNote: RunContext['onNote']): Promise<Snapshot<Meta> | undefined> {
    if (!existsSync(this.#path)) return undefined;
    const { metadata, arrays, version } = await readModelFile<{
      identity: RunIdentity;
      meta: Meta;
    }>(this.#path, this.#kind);
    if (version === 1) {
      onNote?.('The checkpoint is of an earlier release, which trained another model.');
      return undefined;
    }
    checkSameRun(this.#folder.path, metadata.identity, this.identity);
    this.#saved = true;
    return { meta: metadata.meta, state: arrays };
  }

  async write({ meta, state }: Snapshot<Meta>): Promise<void> {
    await mkdir(this.#folder.path, { recursive: true });
    const metadata = { identity: this.identity, meta };
    await writeModelFile(this.#path, { kind: this.#kind, metadata, arrays: state });
    this.#saved = true;
  }

  /** What to tell a user who stopped the run. */
  get advice(): string {
    return this.#saved
      ? `Saved a checkpoint in ${this.#folder.path}. To go on, run the same command with --resume.`
      : 'Training had not begun, so there was nothing to save.';
  }
}

/** Runs a fit, and says what is left of it if the signal stops it. */
export async function advisingOnAbort<Result>(
  fit: Promise<Result>,
  checkpoints: { readonly advice: string } | undefined,
  { onNote, signal }: RunContext,
): Promise<Result> {
  try {
    return await fit;
  } catch (error) {
    if (signal?.aborted && error === signal.reason) {
      onNote?.(checkpoints?.advice ?? 'Nothing was saved, as the run had no --out.');
    }
    throw error;
  }
}
