import { execFile } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { temporaryFolder } from './temporary-folder.ts';

const PROGRAM = `
import { runCluster, writeSample } from '@driftgraph/runner';

async function main() {
  console.log('started');
  await writeSample({ out: 'data', nodes: 300, communities: 3 });
  for (const backbone of ['htne', 'tgn']) {
    const options = { backbone, clusters: 3, epochs: 1, threads: 2, labels: 'data/labels.csv' };
    const { metrics } = await runCluster('data/events.csv', { ...options, out: backbone });
    console.log(metrics.acc > 0.9);
  }
}
main();`;

test.each([
  ['esm', 'program.mjs'],
  ['cjs', 'program.cjs'],
])('a program bundled as %s runs once, with no other file beside it', async (format, name) => {
  const cwd = temporaryFolder();
  await build({
    stdin: { contents: PROGRAM, resolveDir: join(import.meta.dirname, '../examples') },
    bundle: true,
    platform: 'node',
    format,
    outfile: join(cwd, name),
    logLevel: 'error',
  });
  const output = await promisify(execFile)(process.execPath, [name], { cwd, env: {} });
  expect(output).toEqual({ stdout: 'started\ntrue\ntrue\n', stderr: '' });
  expect(readdirSync(join(cwd, 'htne'))).toContain('report.html');
});
