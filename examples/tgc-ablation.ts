// TGC's ablation: the start alone, each loss added to it, and TGC on shuffled timestamps.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Random } from '@driftgraph/core';
import { formatTable, readEvents } from '@driftgraph/datasets';
import { folderFor, runGrid } from './setup.ts';
import { type LabelledData, labelledData, PAPER_SETS, showNmi } from './tgc-setup.ts';

const folder = await folderFor('tgc-ablation');

async function withShuffledTimes(data: LabelledData): Promise<LabelledData> {
  const { ids, sources, targets, times } = await readEvents(data.path);
  const shuffled = new Random(0).shuffle(times.slice());
  const rows = Array.from(shuffled, (time, event) => [
    ids[sources[event]],
    ids[targets[event]],
    time,
  ]);
  const path = join(folder, `${data.name}-shuffled.csv`);
  await writeFile(path, formatTable(['source', 'target', 'time'], rows));
  return { ...data, path };
}

const data = await labelledData(folder, PAPER_SETS);
const asGiven = await runGrid(folder, {
  data,
  models: {
    start: { epochs: 0 },
    Tem: { nodeWeight: 0, batchWeight: 0 },
    'Tem+Node': { batchWeight: 0 },
    'Tem+Batch': { nodeWeight: 0 },
    TGC: {},
  },
});
const shuffled = await runGrid(await folderFor('tgc-shuffled'), {
  data: await Promise.all(data.map(withShuffledTimes)),
  models: { 'Shuffled times': {} },
});
await showNmi(folder, 'Ablation', [...asGiven, ...shuffled]);
