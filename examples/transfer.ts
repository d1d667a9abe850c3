// The TGC paper's figure 4: each backbone with and without TGC's losses, from the same start.
//   DRIFTGRAPH_DATA=data npx tsx examples/transfer.ts [--dimensions D] [--threads N] [--out DIR]
//   npx tsx examples/transfer.ts --quick
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { writeSample } from '@driftgraph/runner';
import { type GridData, runSweep } from '@driftgraph/runner/sweep';

const { values: flags } = parseArgs({
  options: {
    quick: { type: 'boolean' },
    dimensions: { type: 'string', default: '64' },
    threads: { type: 'string' },
    out: { type: 'string' },
  },
});

const PUBLIC_DATA: GridData[] = [
  {
    name: 'School',
    path: 'school/school.txt.gz',
    labels: 'school/node2label.txt',
    options: { clusters: 9 },
  },
  {
    name: 'Patent',
    path: 'patent/patent.txt',
    labels: 'patent/node2label.txt',
    options: { clusters: 6 },
  },
  {
    name: 'DBLP',
    path: 'dblp/dblp.txt.gz',
    labels: 'dblp/node2label.txt',
    options: { clusters: 10 },
  },
];
const GENERATED_DATA: GridData[] = [
  { name: 'Generated', path: 'events.csv', labels: 'labels.csv', options: { clusters: 4 } },
];

// The start depends on the seed alone, so every model of a seed has the same one.
const models = {
  start: { epochs: 0 },
  ...Object.fromEntries(
    ['htne', 'tgn', 'trend'].flatMap((backbone) => [
      [backbone, { backbone, nodeWeight: 0, batchWeight: 0 }],
      [`${backbone} + TGC`, { backbone }],
    ]),
  ),
};

async function printTransfer(folder: string, data: GridData[], seeds: number[]): Promise<void> {
  const { summary, failed } = await runSweep(
    { data, models, seeds, options: { dimensions: Number(flags.dimensions) } },
    { data: folder, out: flags.out, threads: flags.threads ? Number(flags.threads) : undefined },
    {
      onNote: console.error,
      onProgress: ({ done, total }) => console.error(`${done} of ${total} runs`),
    },
  );
  if (failed > 0) throw new Error(`${failed} runs failed.`);
  const percent = (share: number) => (100 * share).toFixed(1);
  const printRow = (...cells: unknown[]) => console.log(`| ${cells.join(' | ')} |`);
  printRow('NMI %', ...data.map(({ name }) => name), 'Mean');
  printRow('---', ...data.map(() => '---'), '---');
  for (const model of Object.keys(models)) {
    const rows = summary.filter(({ position }) => position.model === model);
    const cells = rows.map(({ mean, deviation }) =>
      [mean.nmi, deviation.nmi].filter(Number.isFinite).map(percent).join(' ± '),
    );
    printRow(
      model,
      ...cells,
      percent(rows.reduce((sum, row) => sum + row.mean.nmi, 0) / rows.length),
    );
  }
}

if (flags.quick) {
  const out = await mkdtemp(join(tmpdir(), 'driftgraph-transfer-'));
  try {
    await writeSample({ out, nodes: 120, events: 800, communities: 4, mixing: 0.3 });
    await printTransfer(out, GENERATED_DATA, [0]);
  } finally {
    await rm(out, { recursive: true });
  }
} else if (process.env.DRIFTGRAPH_DATA) {
  await printTransfer(process.env.DRIFTGRAPH_DATA, PUBLIC_DATA, [0, 1, 2]);
} else {
  console.error('Set DRIFTGRAPH_DATA to a folder of the data sets, or pass --quick.');
  process.exitCode = 2;
}
