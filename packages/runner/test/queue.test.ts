import { once } from 'node:events';
import { appendFileSync, cpSync, existsSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { writeSample } from '@driftgraph/runner';
import { runSweep, runWorker } from '@driftgraph/runner/sweep';
import { Queue } from 'bullmq';
import { expect, onTestFinished, test, vi } from 'vitest';
import { freePort, REDIS_PASSWORD, testOnRedis } from '../../../test/redis-server.ts';
import { temporaryFolder } from '../../../test/temporary-folder.ts';

const grid = { data: ['events.csv'], options: { clusters: 2, epochs: 1 } };

async function dataFolder() {
  const data = join(temporaryFolder(), 'data');
  await writeSample({ out: data, nodes: 20, communities: 2 });
  return data;
}

function startWorker(redis: string, data: string, onNote?) {
  const controller = new AbortController();
  const ended = runWorker({ redis, data, threads: 1 }, { signal: controller.signal, onNote });
  return () => {
    controller.abort();
    return ended;
  };
}

testOnRedis(
  'a job cannot make a worker run code, or reach outside its data folder',
  async (url) => {
    const data = await dataFolder();
    const outside = join(data, '../outside.csv');
    cpSync(join(data, 'events.csv'), outside);
    symlinkSync(outside, join(data, 'link.csv'));
    const marker = join(data, 'ran');
    const code = `(await import('node:fs')).writeFileSync(${JSON.stringify(marker)}, '');`;
    writeFileSync(join(data, 'module.mjs'), code);
    const cell = { command: 'cluster', files: { path: 'events.csv' }, options: {}, seed: 0 };
    const refusals = [
      [{ options: { backbone: './module.mjs' } }, 'run no code'],
      [{ options: { out: marker } }, '"out" is not known'],
      [{ options: { labels: outside } }, '"labels" is not known'],
      [{ files: { path: '../outside.csv' } }, 'outside the data folder'],
      [{ files: { path: outside } }, 'outside the data folder'],
      [{ files: { path: 'link.csv' } }, 'outside the data folder'],
      [{ files: { path: '.' }, command: 'forecast' }, 'outside the data folder'],
      [{ files: { path: 'events.csv', labels: outside } }, 'outside the data folder'],
      [{ command: 'update' }, '"command" cannot be'],
    ];
    const queue = new Queue('driftgraph', { connection: { url } });
    const stop = startWorker(url, data);
    for (const [change, message] of refusals) {
      const { id } = await queue.add('cluster', { ...cell, ...change });
      await vi.waitFor(
        async () => expect((await queue.getJob(id)).failedReason).toContain(message),
        {
          timeout: 20_000,
        },
      );
    }
    await Promise.all([stop(), queue.close()]);
    expect(existsSync(marker)).toBe(false);
  },
);

testOnRedis('workers without the data, or with other data, hand cells back', async (redis) => {
  const [data, copy] = [await dataFolder(), await dataFolder()];
  appendFileSync(join(copy, 'events.csv'), 'n1,n2,3\n');
  const stops = [copy, temporaryFolder()].map((folder) => startWorker(redis, folder));
  const notes = [];
  const onNote = (note) => notes.push(note);
  const sweep = runSweep({ ...grid, seeds: [1, 2, 3, 4] }, { data, redis }, { onNote });
  await vi.waitFor(() => expect(notes.join()).toContain('handed a cell back'), { timeout: 20_000 });
  stops.push(startWorker(redis, data));
  expect((await sweep).failed).toBe(0);
  const counts = await Promise.all(stops.map((stop) => stop()));
  expect(counts).toEqual([0, 0, 4].map((finished) => ({ finished, failed: 0 })));
});

testOnRedis('a worker hands back a cell of another version, unread', async (url) => {
  const queue = new Queue('driftgraph', { connection: { url } });
  const { id } = await queue.add('cluster@99.0.0', { command: 'a later one' });
  const stop = startWorker(url, temporaryFolder());
  await vi.waitFor(async () => expect((await queue.getJob(id)).progress).toContain('99.0.0'), {
    timeout: 20_000,
  });
  expect(await stop()).toEqual({ finished: 0, failed: 0 });
  await queue.close();
});

test.each(['rediss', 'REDISS', ' Rediss'])('%j speaks TLS from its first byte', async (scheme) => {
  const TLS_HANDSHAKE = 22;
  const firstBytes = [];
  const server = createServer((socket) =>
    socket.once('data', (bytes) => firstBytes.push(bytes[0]) && socket.destroy()),
  ).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const redis = `${scheme}://:secret@127.0.0.1:${server.address().port}`;
  await expect(runSweep(grid, { data: await dataFolder(), redis })).rejects.toThrow('be reached');
  expect(firstBytes).toEqual([TLS_HANDSHAKE]);
});

testOnRedis(
  'a stopped worker hands its cell on, and a finished cell is not run again',
  async (redis) => {
    const data = await dataFolder();
    const sweep = runSweep(grid, { data, redis });
    const counts = await new Promise((resolve) => {
      const stopFirst = startWorker(redis, data, (note) => {
        if (note.startsWith('Started')) setImmediate(() => resolve(stopFirst()));
      });
    });
    expect(counts).toEqual({ finished: 0, failed: 0 });
    const stop = startWorker(redis, data);
    const { results } = await sweep;
    expect((await runSweep(grid, { data, redis })).results).toEqual(results);
    expect(await stop()).toEqual({ finished: 1, failed: 0 });
  },
);

testOnRedis('a wrong password is named as the cause, and not shown', async (url) => {
  const redis = url.replace(REDIS_PASSWORD, 'mistyped');
  const error = await runSweep(grid, { data: await dataFolder(), redis }).catch((fault) => fault);
  expect(error.message).toContain('WRONGPASS');
  expect(error.message).not.toContain('mistyped');
});

test('a Redis that refuses connections, or never answers, is an error that names it', async () => {
  const data = await dataFolder();
  const port = await freePort();
  const sweep = () => runSweep(grid, { data, redis: `redis://:secret@127.0.0.1:${port}` });
  await expect(sweep()).rejects.toThrow(`Redis at 127.0.0.1:${port} cannot be reached`);
  const silent = createServer((socket) => socket.resume()).listen(port, '127.0.0.1');
  onTestFinished(() => void silent.close());
  await once(silent, 'listening');
  await expect(sweep()).rejects.toThrow('does not answer');
});
