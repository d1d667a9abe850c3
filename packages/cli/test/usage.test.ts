import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../../../test/temporary-folder.ts';
import { BIN, driftgraph, driftgraphJson, outcomeOf, refusalOf } from './driftgraph.ts';
import { sampleFolder } from './samples.ts';

test('the help lists the commands, and succeeds', async () => {
  const { code, stdout } = await driftgraph('--help');
  expect(code).toBe(0);
  expect(stdout).toMatch(/^ {2}score /m);
});

test('a mistyped command or option is refused with a suggestion', async () => {
  expect(await refusalOf('scroe')).toContain('Did you mean score?');
  expect(await refusalOf('score', 'a', 'b', '--jsno')).toContain('Did you mean --json?');
});

test('a bad value is refused by the name of its flag', async () => {
  expect(await refusalOf('sample', '--out', 'x', '--nodes', '1e3')).toMatch(
    /--nodes.*whole number/,
  );
});

test('control characters in a message reach the terminal as plain text', async () => {
  const message = await refusalOf('score', '\x1b]0;title\x07\u202e.csv', 'b');
  expect(message).toContain('\\u001b]0;title\\u0007\\u202e.csv');
});

test('a generated sample scores perfectly against itself', async () => {
  const out = temporaryFolder();
  const made = await driftgraphJson('sample', '--out', out, '--nodes', 50, '--communities', 3);
  expect(made).toEqual({ nodes: 50, events: 1000, communities: 3 });
  const labels = join(out, 'labels.csv');
  expect(await driftgraphJson('score', labels, labels)).toMatchObject({ nmi: 1, scored: 50 });
});

test('a command loads no heavy package that it does not use', async () => {
  const { events } = await sampleFolder();
  const loadedBy = async (...args: string[]) => {
    const child = spawn(process.execPath, [BIN, ...args], { env: { NODE_DEBUG: 'esm' } });
    return new Set(
      (await outcomeOf(child)).stderr.match(/(?<=\/(?:packages|node_modules)\/)[@\w-]+/g),
    );
  };
  const inspecting = await loadedBy('inspect', events);
  expect(inspecting).toContain('datasets');
  expect(inspecting).not.toContain('kernels');
  const clustering = await loadedBy('cluster', events, '--clusters', '3', '--epochs', '1');
  for (const name of ['tensor', 'bullmq', 'd3-array', 'report', 'valibot']) {
    expect(clustering).not.toContain(name);
  }
});
