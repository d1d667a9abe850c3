import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect } from 'vitest';

export const BIN = join(import.meta.dirname, '../bin/driftgraph.js');

/** What a process printed, once it has ended. */
export async function outcomeOf(child: ChildProcess) {
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  return { code, stdout, stderr };
}

/** Starts the built command line. */
export const startDriftgraph = (...args: (string | number)[]) =>
  spawn(process.execPath, [BIN, ...args.map(String)]);

/** Runs the built command line to its end. */
export const driftgraph = (...args: (string | number)[]) => outcomeOf(startDriftgraph(...args));

/** The JSON of a command that must succeed. */
export async function driftgraphJson(...args: (string | number)[]) {
  const { code, stdout, stderr } = await driftgraph(...args, '--json');
  expect(code, stderr).toBe(0);
  return JSON.parse(stdout);
}

/** The message of a command that must be refused: exit code 2, no output and no stack. */
export async function refusalOf(...args: (string | number)[]) {
  const { code, stdout, stderr } = await driftgraph(...args);
  expect({ code, stdout }, stderr).toEqual({ code: 2, stdout: '' });
  expect(stderr).not.toMatch(/^\s+at /m);
  return stderr;
}

/** Resolves when a running process prints text that matches. */
export function printed(child: ChildProcess, pattern: RegExp) {
  return new Promise<void>((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (piece) => pattern.test(piece) && resolve());
    }
    child.on('close', () => reject(new Error(`The process ended without printing ${pattern}.`)));
  });
}
