import { createHash } from 'node:crypto';
import type { RunOptions } from '@driftgraph/core';
import type { PinnedFiles } from './pinned-files.ts';

/** Several times the largest file in the catalogue. */
const MOST_BYTES = 2 ** 28;
const MILLISECONDS_OF_SILENCE = 60_000;

async function fetchBytes(url: string, signal?: AbortSignal): Promise<Buffer> {
  const silence = new AbortController();
  const timer = setTimeout(
    () => silence.abort(new Error('the server went silent')),
    MILLISECONDS_OF_SILENCE,
  );
  try {
    const response = await fetch(url, {
      signal: AbortSignal.any([silence.signal, ...(signal ? [signal] : [])]),
    });
    if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of response.body as unknown as AsyncIterable<Uint8Array>) {
      timer.refresh();
      chunks.push(chunk);
      size += chunk.length;
      if (size > MOST_BYTES) throw new Error('the file is far larger than it should be');
    }
    return Buffer.concat(chunks);
  } catch (cause) {
    signal?.throwIfAborted();
    const { message, cause: deeper } = cause as Error;
    const reason = deeper instanceof Error && deeper.message ? deeper.message : message;
    throw new Error(
      `${url} could not be downloaded: ${reason}. Try again, or set DRIFTGRAPH_DATA to a folder that has the set.`,
      { cause },
    );
  } finally {
    clearTimeout(timer);
    // This lets go of a connection whose body was not read.
    silence.abort();
  }
}

/** Fetches the files into memory, by name, and checks each against any hash. */
export async function download(
  { folder, hashes }: PinnedFiles,
  mirror: string,
  { onProgress, signal }: RunOptions,
): Promise<Map<string, Uint8Array>> {
  const files = new Map<string, Uint8Array>();
  const total = Object.keys(hashes).length;
  onProgress?.({ phase: 'downloading', done: 0, total });
  for (const [name, hash] of Object.entries(hashes)) {
    const url = `${mirror.replace(/\/$/, '')}/${folder}/${name}`;
    const bytes = await fetchBytes(url, signal);
    if (hash && createHash('sha256').update(bytes).digest('hex') !== hash) {
      throw new Error(`${url} does not have the expected SHA-256 hash, so nothing was kept.`);
    }
    files.set(name, bytes);
    onProgress?.({ phase: 'downloading', done: files.size, total });
  }
  return files;
}
