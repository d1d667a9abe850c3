import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { REDIS_PASSWORD, testOnRedis } from '../../../test/redis-server.ts';
import { driftgraph, driftgraphJson, printed, startDriftgraph } from './driftgraph.ts';
import { sampleFolder } from './samples.ts';

const withoutTimings = ({ results }) =>
  results.map(({ measures: { seconds, samplesPerSecond, ...measures }, ...cell }) => ({
    ...cell,
    measures,
  }));

testOnRedis(
  'with one of two workers killed, each cell ends once, as it does locally',
  async (url) => {
    const { folder } = await sampleFolder({ mixing: 0.55 });
    const grid = join(folder, 'grid.json');
    const data = [{ path: 'events.csv', labels: 'labels.csv' }];
    const options = { clusters: 3, epochs: 2, history: [1, 3] };
    writeFileSync(grid, JSON.stringify({ data, options, seeds: [1, 2] }));
    const startWorker = () => {
      const child = startDriftgraph(
        'worker',
        '--redis',
        url,
        '--data',
        folder,
        '--lock-seconds',
        2,
      );
      onTestFinished(() => void child.kill('SIGKILL'));
      const worker = { child, log: '' };
      for (const stream of [child.stdout, child.stderr]) {
        stream.on('data', (text) => (worker.log += text));
      }
      return worker;
    };

    const out = join(folder, 'queued');
    const queued = driftgraph('sweep', grid, '--redis', url, '--out', out, '--json');
    const victim = startWorker();
    await printed(victim.child, /Started/);
    const survivor = startWorker();
    victim.child.kill('SIGKILL');
    const { code, stdout, stderr } = await queued;
    expect(code, stderr).toBe(0);
    const local = await driftgraphJson('sweep', grid, '--threads', 1);
    expect(withoutTimings(JSON.parse(stdout))).toEqual(withoutTimings(local));

    survivor.child.kill('SIGTERM');
    await printed(survivor.child, /finished, 0 failed/);
    const logs = victim.log + survivor.log;
    const ended = logs.match(/Finished \w+/g);
    expect([ended.length, new Set(ended).size]).toEqual([4, 4]);
    expect(survivor.log).toContain(`Finished ${/Started (\w+)/.exec(victim.log)[1]}`);
    expect(logs + stdout + stderr + readFileSync(join(out, 'run.json'))).not.toContain(
      REDIS_PASSWORD,
    );
  },
);
