import { rename, rm, writeFile } from 'node:fs/promises';

/** Text, bytes, or pieces of either that are made as they are written. */
export type FileContent = string | Uint8Array | Iterable<string | Uint8Array>;

let writeCount = 0;

/**
 * Replaces the file in one step, once all of the content is on the disk. After a failure or a
 * crash, `path` is as it was. A crash can leave `path.PID-N.partial` beside it.
 */
export async function writeFileAtomically(path: string, content: FileContent): Promise<void> {
  const partial = `${path}.${process.pid}-${writeCount++}.partial`;
  try {
    await writeFile(partial, content, { flush: true });
    await rename(partial, path);
  } catch (error) {
    await rm(partial, { force: true });
    throw error;
  }
}
