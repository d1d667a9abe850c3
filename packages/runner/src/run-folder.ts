import { constants, existsSync, statSync } from 'node:fs';
import { access, mkdir, mkdtemp, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { InputError } from '@driftgraph/core';
import type { FileContent } from '@driftgraph/store';
import { LOCK_NAME } from './folder-lock.ts';

export const MODEL_FILE = 'model.driftgraph';
export const CHECKPOINT_FILE = 'checkpoint.driftgraph';
const RECORD_FILE = 'run.json';
/** A whole set of new files that are still to be moved into place. */
const PENDING_FOLDER = '.driftgraph-pending';
/** What a killed process leaves. The digits are its id. */
const LEFTOVER =
  /^\.driftgraph-staging-(\d+)-|^(?:model|checkpoint)\.driftgraph\.(\d+)-\d+\.partial$/;

export interface OutputOptions {
  /** The folder for the run's files. Without it, nothing is written. */
  out?: string;
  /** Replace an earlier run there, or write beside other files. Those are never replaced. */
  force?: boolean;
}

interface ClaimOptions extends OutputOptions {
  /** An interrupted run there is to be carried on. */
  resume?: boolean;
  /** The command whose finished run there is to be carried on. */
  continues?: string;
}

/** The content of `run.json`: what the command chose to keep, and the files that it wrote. */
export interface RunRecord {
  readonly program: 'driftgraph';
  readonly files: string[];
  readonly [key: string]: unknown;
}

function isRunning(processId: number): boolean {
  try {
    return process.kill(processId, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** The folder's record, if Driftgraph wrote it. */
export async function readRecord(folder: string): Promise<RunRecord | undefined> {
  const record = await readFile(join(folder, RECORD_FILE), 'utf8')
    .then(JSON.parse)
    .catch(() => undefined);
  if (record?.program !== 'driftgraph' || !Array.isArray(record.files)) return undefined;
  const inFolder = (name: unknown) => typeof name === 'string' && name === basename(name);
  return { ...record, files: record.files.filter(inFolder) };
}

/** Whether a run wrote the file, so that flags about the user's own files do not apply to it. */
export async function isRunFile(path: string): Promise<boolean> {
  return (await readRecord(dirname(path)))?.files.includes(basename(path)) ?? false;
}

/** The model's file: `path` itself, or the one in the folder of a run of one of `commands`. */
export async function findModelFile(path: string, ...commands: string[]): Promise<string> {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return path;
  const command = (await readRecord(path))?.command;
  if (typeof command === 'string' && !commands.includes(command)) {
    throw new InputError(
      `${path} holds a run of ${command}, but one of ${commands[0]} is needed here.`,
    );
  }
  return join(path, MODEL_FILE);
}

/** Moves pending files into place, the record last. It can take over from a killed process. */
async function finishWriting(folder: string): Promise<void> {
  const pending = join(folder, PENDING_FOLDER);
  const record = await readRecord(pending);
  if (record) {
    const earlier = await readRecord(folder);
    // A sample's files are data, and may well be this run's input.
    const results = earlier && earlier.command !== 'sample' ? earlier.files : [];
    const replaced = [CHECKPOINT_FILE, ...results];
    for (const name of await readdir(folder)) {
      if (replaced.includes(name) && !record.files.includes(name)) await rm(join(folder, name));
    }
    for (const name of [...record.files, RECORD_FILE]) {
      if (existsSync(join(pending, name))) await rename(join(pending, name), join(folder, name));
    }
  }
  await rm(pending, { recursive: true, force: true });
}

/** The folder's entries, once what killed runs left has been cleared away. */
async function tidiedEntries(folder: string): Promise<string[]> {
  let existing = resolve(folder);
  while (!existsSync(existing) && existing !== dirname(existing)) existing = dirname(existing);
  await access(`${existing}/`, constants.W_OK | constants.X_OK).catch(() => {
    throw new InputError(`${existing} is not a folder that can be written to.`);
  });
  if (!existsSync(folder)) return [];
  await finishWriting(folder);
  const entries: string[] = [];
  for (const name of await readdir(folder)) {
    const leftover = LEFTOVER.exec(name);
    if (name === LOCK_NAME) continue;
    if (!leftover) entries.push(name);
    else if (!isRunning(Number(leftover[1] ?? leftover[2]))) {
      await rm(join(folder, name), { recursive: true, force: true });
    }
  }
  return entries;
}

/** The details with the device that `auto` stood for, without which the run could not be repeated. */
async function withDeviceTaken(details: { options?: { device?: string } }): Promise<object> {
  if (details.options?.device !== 'auto') return details;
  const { currentDevice } = await import('@driftgraph/tensor');
  return { ...details, options: { ...details.options, device: currentDevice() } };
}

/** A folder that a run may write to. Its files appear together, or not at all. */
export class RunFolder {
  readonly path: string;
  /** The record of the run that is there now. */
  earlier?: RunRecord;

  constructor(path: string, earlier?: RunRecord) {
    this.path = path;
    this.earlier = earlier;
  }

  /** Writes the files and `run.json`, and removes what remains of an earlier run. */
  async write(files: Record<string, FileContent>, details: object): Promise<void> {
    const record: RunRecord = {
      program: 'driftgraph',
      ...(await withDeviceTaken(details)),
      files: Object.keys(files),
    };
    const contents = { ...files, [RECORD_FILE]: `${JSON.stringify(record, null, 2)}\n` };
    const created = await mkdir(this.path, { recursive: true });
    const staging = await mkdtemp(join(this.path, `.driftgraph-staging-${process.pid}-`));
    try {
      for (const [name, content] of Object.entries(contents)) {
        await writeFile(join(staging, name), content, { flush: true });
      }
      if (JSON.stringify(await readRecord(this.path)) !== JSON.stringify(this.earlier)) {
        throw new InputError(`Another run wrote to ${this.path} meanwhile, so this one did not.`);
      }
      await rename(staging, join(this.path, PENDING_FOLDER));
    } catch (error) {
      await rm(staging, { recursive: true, force: true });
      if (created && (await readdir(this.path)).length === 0) {
        await rm(this.path, { recursive: true });
      }
      throw error;
    }
    await finishWriting(this.path);
    this.earlier = record;
  }
}

/**
 * Checks, before any work is done, that a run may write the named files to `out`. Nothing is
 * created yet. Without `out` there is no folder.
 */
export async function claimRunFolder(
  { out, force, resume, continues }: ClaimOptions,
  names: readonly string[],
): Promise<RunFolder | undefined> {
  if (out === undefined) {
    if (resume) throw new InputError('--resume needs --out, the folder of the run to go on with.');
    return undefined;
  }
  if (out === '') throw new InputError('--out needs the name of a folder.');
  const entries = await tidiedEntries(out);
  const earlier = await readRecord(out);
  const interrupted = entries.includes(CHECKPOINT_FILE);

  const own = earlier ? [RECORD_FILE, ...earlier.files] : [];
  // Some file systems take Report.html and report.html for one name, so they are asked.
  const foreign = [...names, RECORD_FILE].find(
    (name) => !own.includes(name) && existsSync(join(out, name)),
  );
  if (foreign) {
    throw new InputError(
      `${out} holds a ${foreign} that no Driftgraph run wrote, and not even --force replaces that. Move it, or choose another folder.`,
    );
  }
  const goesOn = interrupted ? resume : continues !== undefined && earlier?.command === continues;
  if (entries.length > 0 && !force && !goesOn) {
    const [content, remedy] = interrupted
      ? ['an interrupted run', '--resume to go on with it or --force to start again']
      : earlier
        ? ['an earlier run', '--force to replace it']
        : ['other files', '--force to write beside them'];
    throw new InputError(`${out} holds ${content}. Pass ${remedy}, or choose another folder.`);
  }
  return new RunFolder(out, earlier);
}
