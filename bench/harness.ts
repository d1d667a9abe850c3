import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { median } from 'd3-array';

export const CLI: string = fileURLToPath(
  new URL('../packages/cli/bin/driftgraph.js', import.meta.url),
);
/** The default number of threads. */
export const CORES: number = Math.min(availableParallelism(), 8);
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

interface NodeRun {
  stdout: string;
  stderr: string;
  seconds: number;
}

function timeProcess(program: string, args: string[], cwd?: string): NodeRun {
  const began = performance.now();
  const options = { cwd, encoding: 'utf8', maxBuffer: 2 ** 28 } as const;
  const { status, stdout, stderr } = spawnSync(program, args, options);
  const seconds = (performance.now() - began) / 1000;
  if (status !== 0) throw new Error(stderr);
  return { stdout, stderr, seconds };
}

/** Runs Node in a fresh process: its output and wall time. */
export const runNode = (args: string[]): NodeRun => timeProcess(process.execPath, args);

const REPORT_PEAK = `data:text/javascript,process.on('exit', () => console.error(process.resourceUsage().maxRSS))`;

/** As `runNode`, with the peak memory. */
export function measureNode(args: string[], cwd?: string): NodeRun & { megabytes: number } {
  // A process starts with its parent's memory as its peak, so a small shell stands between.
  const shell = ['-c', '"$@"; exit', 'sh', process.execPath, '--import', REPORT_PEAK];
  const run = timeProcess('sh', [...shell, ...args], cwd);
  return { ...run, megabytes: Number(run.stderr.trim().split('\n').at(-1)) / 1024 };
}

/** Runs `driftgraph … --json` in a fresh process: its output, wall time and peak memory. */
export function runCli(...args: (string | number)[]): {
  json: Record<string, never>;
  seconds: number;
  megabytes: number;
} {
  const { stdout, seconds, megabytes } = measureNode([CLI, ...args.map(String), '--json']);
  return { json: JSON.parse(stdout), seconds, megabytes };
}
