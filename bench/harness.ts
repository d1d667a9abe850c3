import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const CLI: string = fileURLToPath(
  new URL('../packages/cli/bin/driftgraph.js', import.meta.url),
);
const PEERS = fileURLToPath(new URL('./peers/run', import.meta.url));
const ROUNDS = Number(process.env.DRIFTGRAPH_ROUNDS ?? 3);

/** The path of a file among the public data sets. */
export function dataPath(...parts: string[]): string {
  const folder = process.env.DRIFTGRAPH_DATA;
  if (!folder) throw new Error('Set DRIFTGRAPH_DATA to a folder of the data sets.');
  return join(folder, ...parts);
}

/** The figures of one Python peer: see `peers/README.md`. */
export function runPeer(...args: (string | number)[]): Record<string, number> {
  return JSON.parse(execFileSync(PEERS, args.map(String), { encoding: 'utf8' }));
}

export async function secondsOf(work: () => unknown): Promise<number> {
  const began = performance.now();
  await work();
  return (performance.now() - began) / 1000;
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** Takes each measurement in turn, round after round, so that all meet the same machine. Returns medians. */
export async function alternate<Name extends string>(
  measurements: Record<Name, () => number | Promise<number>>,
  rounds: number = ROUNDS,
): Promise<Record<Name, number>> {
  const names = Object.keys(measurements) as Name[];
  const results = names.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, name] of names.entries()) results[index].push(await measurements[name]());
  }
  const medians = names.map((name, index) => [name, median(results[index])]);
  return Object.fromEntries(medians);
}

/** A fresh folder that is removed when its `using` block ends. */
export function scratchFolder(): { path: string } & Disposable {
  const path = mkdtempSync(join(tmpdir(), 'driftgraph-bench-'));
  return { path, [Symbol.dispose]: () => rmSync(path, { recursive: true }) };
}

const REPORT_PEAK = `data:text/javascript,process.on('exit', () => console.error('\\\\n' + process.resourceUsage().maxRSS))`;

/** Runs `driftgraph … --json` in a fresh process: its output, wall time and peak memory. */
export function runCli(...args: (string | number)[]): {
  json: Record<string, never>;
  seconds: number;
  megabytes: number;
} {
  const began = performance.now();
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    ['--import', REPORT_PEAK, CLI, ...args.map(String), '--json'],
    { encoding: 'utf8', maxBuffer: 2 ** 28 },
  );
  const seconds = (performance.now() - began) / 1000;
  if (status !== 0) throw new Error(stderr);
  return {
    json: JSON.parse(stdout),
    seconds,
    megabytes: Number(stderr.trim().split('\n').at(-1)) / 1024,
  };
}
