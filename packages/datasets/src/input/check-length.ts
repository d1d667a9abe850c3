import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { constants, createGunzip, gunzipSync } from 'node:zlib';
import { checkRowCount, MOST_ROWS } from '../limits.ts';

const SAMPLE_BYTES = 2 ** 14;

function countLineFeeds(bytes: Uint8Array): number {
  let count = 0;
  for (let at = 0; at < bytes.length; at++) if (bytes[at] === 10) count++;
  return count;
}

/** If a file's beginning suggests too many lines, counts them, which is far quicker than reading. */
export async function checkLength(path: string, size: number, gzipped: boolean): Promise<void> {
  const start = await buffer(createReadStream(path, { end: SAMPLE_BYTES - 1 }));
  const sample = gzipped ? gunzipSync(start, { finishFlush: constants.Z_SYNC_FLUSH }) : start;
  if ((countLineFeeds(sample) * size) / start.length < MOST_ROWS / 2) return;
  const file = createReadStream(path, { highWaterMark: 2 ** 20 });
  let lines = 0;
  try {
    for await (const bytes of gzipped ? file.pipe(createGunzip({ chunkSize: 2 ** 20 })) : file) {
      lines += countLineFeeds(bytes);
      checkRowCount(path, lines - 1);
    }
  } finally {
    file.destroy();
  }
}
