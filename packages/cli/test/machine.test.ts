import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BIN, driftgraphJson, outcomeOf, printed, refusalOf } from './driftgraph.ts';
import { sampleFolder } from './samples.ts';

const onLinux = test.runIf(process.platform === 'linux');
const inShell = (script, ...args) => spawn('sh', ['-c', script, process.execPath, ...args]);
const limited = (...args) => inShell('ulimit -v 4000000; exec "$0" "$@"', ...args);

onLinux('under ulimit -v a run gives the usual result', async () => {
  const { events } = await sampleFolder();
  const args = ['cluster', events, '--clusters', '3', '--threads', '8'];
  const { code, stdout, stderr } = await outcomeOf(limited(BIN, ...args, '--json'));
  expect(code, stderr).toBe(0);
  expect(JSON.parse(stdout).modularity).toBe((await driftgraphJson(...args)).modularity);
});

onLinux('under ulimit -v a request to end reaches the run', async () => {
  const { events } = await sampleFolder();
  const child = limited(BIN, 'cluster', events, '--epochs', '1000000');
  await printed(child, /note:/);
  const outcome = outcomeOf(child);
  child.kill('SIGTERM');
  expect(await outcome).toMatchObject({ code: 1, stderr: expect.stringContaining('Interrupted') });
});

onLinux('under ulimit -v a library names the flag that it needs', async () => {
  const kernels = join(import.meta.dirname, '../../kernels/dist/index.js');
  const { stderr } = await outcomeOf(limited(kernels));
  expect(stderr).toMatch(/Error: .*start Node with --disable-wasm-trap-handler/);
});

onLinux('a full disk on standard output is an error of one line', async () => {
  const { code, stderr } = await outcomeOf(inShell('"$0" "$@" > /dev/full', BIN, '--help'));
  expect(code).toBe(1);
  expect(stderr).toMatch(/^error: Standard output cannot be written: ENOSPC.*\n$/);
});

test('a run records the device that auto took, and the options of its backbone', async () => {
  const { folder, events } = await sampleFolder();
  const out = join(folder, 'run');
  const flags = ['--backbone', 'tgn', '--backbone-options', '{"heads": 1}', '--device', 'auto'];
  await driftgraphJson('links', events, ...flags, '--epochs', 0, '--out', out);
  const { options } = JSON.parse(readFileSync(join(out, 'run.json'), 'utf8'));
  expect(options).toMatchObject({ device: 'wasm', backboneOptions: { heads: 1 } });
});

test.each([
  ['{"head": 1}', 'tgn has no option "head". Did you mean "heads"?'],
  ['heads=1', 'It must be a JSON object'],
])('the backbone options %s are refused', async (options, message) => {
  const flags = ['--backbone', 'tgn', '--backbone-options', options];
  expect(await refusalOf('links', 'events.csv', ...flags)).toContain(message);
});
