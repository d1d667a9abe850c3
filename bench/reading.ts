import { createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { fileURLToPath } from 'node:url';
import { Random } from '@driftgraph/core';
import { alternate, measureNode, runPeer, scratchFolder } from './harness.ts';

// Usage: npx tsx bench/reading.ts [EVENTS] [numeric] [shuffled]
const EVENTS = Number(process.argv[2] ?? 10_000_000);
const [NUMERIC, SHUFFLED] = ['numeric', 'shuffled'].map((word) => process.argv.includes(word));
const NODES = EVENTS / 10;

/** A year of events among random pairs of ids, which is the worst case for the dictionary. */
function* logLines(): Iterable<string> {
  const random = new Random(1);
  const id = () => (NUMERIC ? random.below(NODES) : `user_${random.below(NODES).toString(36)}`);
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

const BARE_PASS = `
  const [{ default: Papa }, fs] = await Promise.all([import('papaparse'), import('node:fs')]);
  const settings = { delimiter: ',', fastMode: false, chunk() {} };
  await new Promise((complete) =>
    Papa.parse(fs.createReadStream(path, 'utf8'), { ...settings, complete }));`;

using folder = scratchFolder();
const large = join(folder.path, 'large.csv');
await pipeline(logLines(), createWriteStream(large));

let peak = 0;
const { ours, bare, table, graph } = await alternate({
  ours: () => {
    const run = measure(large, `await (await import('@driftgraph/datasets')).readEvents(path);`);
    peak = Math.max(peak, run.megabytes);
    return run.seconds;
  },
  bare: () => measure(large, BARE_PASS).seconds,
  table: () => runPeer('reading', large).readSeconds,
  graph: () => runPeer('reading', large).seconds,
});

const versus = (seconds: number) =>
  `${seconds.toFixed(2)} s; ours takes ${(ours / seconds).toFixed(2)}× that`;
console.log(
  `readEvents, ${EVENTS} events, ${NODES} ${NUMERIC ? 'numeric' : 'text'} ids: ${ours.toFixed(2)} s, ${peak.toFixed(0)} MB`,
);
console.log(`A bare pass of Papa Parse: ${versus(bare)}`);
console.log(`pandas' read_csv: ${versus(table)}`);
console.log(`The same, with ids numbered and events sorted: ${versus(graph)}`);
