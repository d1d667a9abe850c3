import { type FileHandle, open, stat } from 'node:fs/promises';
import { InputError } from '@driftgraph/core';

/** Runs `read` on the opened file and its size, and closes it. */
export async function withOpenFile<T>(
  path: string,
  read: (file: FileHandle, size: number) => Promise<T>,
): Promise<T> {
  const found = await stat(path).catch(() => undefined);
  if (!found?.isFile()) throw new InputError(`There is no file ${path}.`);
  const file = await open(path);
  try {
    return await read(file, (await file.stat()).size);
  } finally {
    await file.close();
  }
}
