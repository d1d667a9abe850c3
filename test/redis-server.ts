import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { onTestFinished, test } from 'vitest';
import { temporaryFolder } from './temporary-folder.ts';

export const REDIS_PASSWORD = 'only-for-this-test';

/** A port on loopback that was free a moment ago. */
export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** A test with a Redis of its own on loopback. It says so when it skips for want of one. */
export function testOnRedis(title: string, body: (url: string) => unknown) {
  test(title, async ({ skip }) => {
    if (spawnSync('redis-server', ['--version']).error) {
      console.warn(`Skipped "${title}": install redis-server.`);
      skip();
    }
    const port = await freePort();
    const server = spawn('redis-server', ['-'], { cwd: temporaryFolder() });
    onTestFinished(() => void server.kill('SIGKILL'));
    server.stdin.end(`bind 127.0.0.1\nport ${port}\nsave ""\nrequirepass ${REDIS_PASSWORD}\n`);
    await new Promise((resolve, reject) => {
      server.stdout.on('data', (log) => /Ready to accept/.test(log) && resolve(port));
      server.on('exit', () => reject(new Error('redis-server did not start.')));
    });
    await body(`redis://:${REDIS_PASSWORD}@127.0.0.1:${port}`);
  });
}
