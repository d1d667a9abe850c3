import { createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { fileURLToPath } from 'node:url';
import { Random } from '@driftgraph/core';
import { alternate, measureNode, scratchFolder } from './harness.ts';

// Usage: npx tsx bench/reading.ts [EVENTS] [shuffled]
const EVENTS = Number(process.argv[2] ?? 10_000_000);
const SHUFFLED = process.argv[3] === 'shuffled';
const NODES = EVENTS / 10;

/** A year of events among random pairs of text ids, which is the worst case for the dictionary. */
function* logLines(): Iterable<string> {
  const random = new Random(1);
  const id = () => `user_${random.below(NODES).toString(36)}`;
  yield 'source,target,time\n';
  for (let first = 0; first < EVENTS; first += 10_000) {
    let lines = '';
    for (let event = first; event < Math.min(EVENTS, first + 10_000); event++) {
      const share = SHUFFLED ? random.next() : event / EVENTS;
      lines += `${id()},${id()},${1_700_000_000 + Math.floor(share * 31_536_000)}\n`;
    }
    yield lines;
  }
}

/** Runs in a fresh process, so that its peak memory is its own. */
function measure(path: string, work: string): { seconds: number; megabytes: number } {
  const script = `
    const path = process.argv[1], began = performance.now();
    ${work}
    console.log((performance.now() - began) / 1000);`;
  const cwd = fileURLToPath(new URL('../packages/datasets', import.meta.url));
  const { stdout, megabytes } = measureNode(['--input-type=module', '-e', script, path], cwd);
  return { seconds: Number(stdout), megabytes };
}

const barePass = (settings: string) => `
  const [{ default: Papa }, fs] = await Promise.all([import('papaparse'), import('node:fs')]);
  await new Promise((complete) =>
    Papa.parse(fs.createReadStream(path, 'utf8'), { ${settings} chunk() {}, complete }));`;

using folder = scratchFolder();
const large = join(folder.path, 'large.csv');
await pipeline(logLines(), createWriteStream(large));

let peak = 0;
const { ours, bare, tuned } = await alternate({
  ours: () => {
    const run = measure(large, `await (await import('@driftgraph/datasets')).readEvents(path);`);
    peak = Math.max(peak, run.megabytes);
    return run.seconds;
  },
  bare: () => measure(large, barePass('')).seconds,
  tuned: () => measure(large, barePass("delimiter: ',', fastMode: false,")).seconds,
});

const versus = (seconds: number) =>
  `${seconds.toFixed(2)} s; ours takes ${(ours / seconds).toFixed(2)}× that`;
console.log(
  `readEvents, ${EVENTS} events, ${NODES} text ids: ${ours.toFixed(2)} s, ${peak.toFixed(0)} MB`,
);
console.log(`A bare pass of Papa Parse, with its defaults: ${versus(bare)}`);
console.log(`A bare pass of Papa Parse, at its fastest: ${versus(tuned)}`);
