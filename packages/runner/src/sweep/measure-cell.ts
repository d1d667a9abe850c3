import { runCluster } from '../cluster.ts';
import { runForecast } from '../forecast/train.ts';
import { runLinks } from '../links.ts';
import type { Cell, Measures } from './cell.ts';
import type { MachineOptions } from './sandbox.ts';

type Measure = (path: string, options: object) => Promise<object>;

const COMMANDS: Record<Cell['command'], Measure> = {
  async cluster(path, options) {
    const { clusters, metrics, embeddingMetrics, modularity, samplesPerSecond } = await runCluster(
      path,
      options,
    );
    return { clusters, ...metrics, embedding: embeddingMetrics, modularity, samplesPerSecond };
  },
  async links(path, options) {
    const { averagePrecision, auc, mrr, historical, pastPairs, newNodes, seenPairs } =
      await runLinks(path, options);
    return { averagePrecision, auc, mrr, historical, pastPairs, newNodes, seenPairs };
  },
  async forecast(path, options) {
    const { test, valid, baseline, epochs, secondsPerEpoch } = await runForecast(path, options);
    const counts = baseline.test ?? baseline.valid;
    return { ...(test ?? valid), valid, counts, epochs, secondsPerEpoch };
  },
};

/** Every finite number in a result, named by its path, such as `bothWay.raw.mrr`. */
function numbersIn(value: unknown, path: string[] = []): [string, number][] {
  if (typeof value === 'number') return Number.isFinite(value) ? [[path.join('.'), value]] : [];
  if (value?.constructor !== Object) return [];
  return Object.entries(value).flatMap(([name, part]) => numbersIn(part, [...path, name]));
}

/** Runs a cell as its command would, but writes nothing. */
export async function measureCell(cell: Cell, machine: MachineOptions): Promise<Measures> {
  const { path, ...files } = cell.files;
  const start = performance.now();
  const options = { ...cell.options, ...files, ...machine, seed: cell.seed };
  const result = await COMMANDS[cell.command](path, options);
  return Object.fromEntries(numbersIn({ ...result, seconds: (performance.now() - start) / 1000 }));
}
