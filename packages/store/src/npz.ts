import { InputError } from '@driftgraph/core';
import { decodeNpy, type NpyArray } from './npy.ts';
import { withOpenFile } from './open-file.ts';

/** Reads what NumPy's `savez` or `savez_compressed` wrote: all of the arrays, or the named ones. */
export async function readNpz(path: string, names?: string[]): Promise<Record<string, NpyArray>> {
  const { unzipSync } = await import('fflate');
  const bytes = await withOpenFile(path, (file) => file.readFile());
  const arrayName = (entry: string) => entry.replace(/\.npy$/, '');
  let entries: Record<string, Uint8Array>;
  try {
    entries = unzipSync(bytes, { filter: ({ name }) => names?.includes(arrayName(name)) ?? true });
  } catch (cause) {
    throw new InputError(`${path} is damaged, or not a NumPy .npz file.`, { cause });
  }
  return Object.fromEntries(
    Object.entries(entries).map(([entry, npy]) => [
      arrayName(entry),
      decodeNpy(npy, `${entry} in ${path}`),
    ]),
  );
}
