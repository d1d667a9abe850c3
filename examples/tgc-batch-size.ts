// The time of one epoch, and a whole run's peak memory, by batch size.
import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { folderFor, quick, saveChart, threads } from './setup.ts';
import { labelledData } from './tgc-setup.ts';

const SIZES = quick ? [16, 256] : [16, 64, 256, 1024, 4096, 16_384];

// Each size runs in a process of its own, so that its peak memory is its own.
const ONE_RUN = `
  const { runCluster } = await import('@driftgraph/runner');
  const { seconds } = await runCluster(process.argv[1], JSON.parse(process.argv[2]));
  console.log(JSON.stringify([seconds.training, process.resourceUsage().maxRSS / 1024]));`;

const folder = await folderFor('tgc-batch-size');
for (const { name, path, options } of await labelledData(folder, ['dblp'])) {
  const runs = SIZES.map((batchSize) => {
    const given = JSON.stringify({ ...options, batchSize, threads, epochs: 1 });
    const output = execFileSync(
      process.execPath,
      ['--input-type=module', '-e', ONE_RUN, resolve(path), given],
      {
        cwd: fileURLToPath(new URL('.', import.meta.url)),
        encoding: 'utf8',
      },
    );
    const [seconds, megabytes]: number[] = JSON.parse(output);
    return {
      data: name,
      batchSize,
      seconds: Number(seconds.toFixed(2)),
      megabytes: Math.round(megabytes),
    };
  });
  console.table(runs);
  for (const measure of ['seconds', 'megabytes'] as const) {
    await saveChart(folder, `${name}-${measure}`, {
      kind: 'line',
      title: `Batch size on ${name}`,
      x: { label: 'Batch size', log: true },
      y: { label: measure },
      series: [{ name, x: SIZES, y: runs.map((run) => run[measure]) }],
    });
  }
}
