import { setTimeout } from 'node:timers/promises';
import { InputError } from '@driftgraph/core';
import type { Redis } from 'ioredis';

export const QUEUE_NAME = 'driftgraph';
/** How long a result waits for a sweep to collect it, and a cell for a worker that can run it. */
export const SECONDS_KEPT: number = 7 * 24 * 60 * 60;
const MILLISECONDS_TO_CONNECT = 3000;
const MILLISECONDS_BETWEEN_RETRIES = 500;

interface RedisLink {
  readonly bullmq: typeof import('bullmq');
  readonly connection: Redis;
  /** The server's name for messages. The URL may hold a password, so it is never shown. */
  readonly address: string;
}

function parseRedisUrl(url: string): URL {
  const parsed = URL.parse(url);
  // An @ after the host means that a password's own / ? or # cut the URL in the wrong place.
  const isRedis = parsed && /^rediss?:$/.test(parsed.protocol) && parsed.hostname !== '';
  if (!isRedis || /@/.test(parsed.pathname + parsed.search + parsed.hash)) {
    throw new InputError(
      'The Redis URL must look like redis://host:6379, with any password percent-encoded.',
    );
  }
  return parsed;
}

/**
 * Connects, or fails within seconds. After that, a command waits for a lost connection through
 * `retries` attempts to restore it, or for ever if that is null.
 */
export async function connectToRedis(url: string, retries: number | null): Promise<RedisLink> {
  // ioredis turns on TLS only for a scheme in lower case, as `href` has it.
  const { href, hostname, port } = parseRedisUrl(url);
  const address = `${hostname}:${port || 6379}`;
  const notInstalled = (cause: unknown): never => {
    throw new InputError('--redis needs two more packages: npm install bullmq ioredis', { cause });
  };
  // Bundlers take an import with its own `catch` to be optional.
  const bullmq = await import('bullmq').catch(notInstalled);
  const { Redis } = await import('ioredis').catch(notInstalled);
  let connected = false;
  const connection = new Redis(href, {
    lazyConnect: true,
    maxRetriesPerRequest: retries,
    retryStrategy: () => (connected ? MILLISECONDS_BETWEEN_RETRIES : null),
    disconnectTimeout: 0,
  });
  const fault = await Promise.race([
    new Promise<string>((resolve) => connection.on('error', ({ message }) => resolve(message))),
    connection.connect().then(undefined, ({ message }) => message),
    setTimeout(MILLISECONDS_TO_CONNECT, 'it does not answer', { ref: false }),
  ]);
  if (fault !== undefined) {
    connection.disconnect();
    throw new Error(`Redis at ${address} cannot be reached: ${fault}`);
  }
  connected = true;
  return { bullmq, connection, address };
}
