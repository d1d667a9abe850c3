import { setTimeout } from 'node:timers/promises';
import { InputError } from '@driftgraph/core';
import type { Redis } from 'ioredis';

export const QUEUE_NAME = 'driftgraph';
const MILLISECONDS_TO_CONNECT = 3000;
const MILLISECONDS_BETWEEN_RETRIES = 500;

interface RedisLink {
  readonly bullmq: typeof import('bullmq');
  readonly connection: Redis;
  /** The server's name for messages. The URL may hold a password, so it is never shown. */
  readonly address: string;
}

function addressOf(url: string): string {
  const parsed = URL.parse(url);
  // An @ after the host means that a password's own / ? or # cut the URL in the wrong place.
  const isRedis = parsed && /^rediss?:$/.test(parsed.protocol) && parsed.hostname !== '';
  if (!isRedis || /@/.test(parsed.pathname + parsed.search + parsed.hash)) {
    throw new InputError(
      'The Redis URL must look like redis://host:6379, with any password percent-encoded.',
    );
  }
  return `${parsed.hostname}:${parsed.port || 6379}`;
}

/**
 * Connects, or fails within seconds. After that, a command waits for a lost connection through
 * `retries` attempts to restore it, or for ever if that is null.
 */
export async function connectToRedis(url: string, retries: number | null): Promise<RedisLink> {
  const address = addressOf(url);
  const [bullmq, { Redis }] = await Promise.all([import('bullmq'), import('ioredis')]).catch(
    (cause) => {
      throw new InputError('--redis needs two more packages: npm install bullmq ioredis', {
        cause,
      });
    },
  );
  let connected = false;
  const connection = new Redis(url, {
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
