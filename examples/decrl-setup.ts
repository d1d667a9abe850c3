// What DECRL's examples share: their data, and their grid.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { formatTable, getDataset, plantedFacts } from '@driftgraph/datasets';
import type { CellOptions, SummaryRow } from '@driftgraph/runner/sweep';
import { dataNames, quick, runGrid } from './setup.ts';

/** The sets that `--data` names, or generated facts with `--quick`. */
export async function findData(folder: string): Promise<{ name: string; path: string }[]> {
  if (!quick) {
    const locate = async (name: string) => ({ name, path: (await getDataset(name)).path });
    return Promise.all(dataNames(['icews14s']).map(locate));
  }
  const facts = plantedFacts({ snapshots: 10, factsPerSnapshot: 100 });
  const rows = Array.from(facts.times, (time, fact) => [
    facts.entityNames[facts.subjects[fact]],
    facts.relationNames[facts.relations[fact]],
    facts.entityNames[facts.objects[fact]],
    time,
  ]);
  const path = join(folder, 'planted.csv');
  await writeFile(path, formatTable(['subject', 'relation', 'object', 'time'], rows));
  return [{ name: 'planted', path }];
}

export async function sweepModels(
  folder: string,
  models: Record<string, CellOptions>,
): Promise<SummaryRow[]> {
  const small = { dimensions: 8, window: 2, epochs: 1 };
  const sized = Object.entries(models).map(([name, options]) => [
    name,
    quick ? { ...options, ...small } : options,
  ]);
  return runGrid(folder, {
    command: 'forecast',
    data: await findData(folder),
    models: Object.fromEntries(sized),
  });
}
