import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { readNpz } from '@driftgraph/store';

const LABEL_FILE = 'node2label.txt';

/** Writes sets that come as symmetric arrays as `u v t` rows with u < v, which every command reads. */
async function convertArrays(folder: string, name: string): Promise<void> {
  const paths = ['edge_index', 'time', 'y'].map((array) => join(folder, `${array}.npz`));
  const [ends, times, labels] = await Promise.all(
    paths.map(async (path) => Object.values(await readNpz(path))[0].data),
  );
  const rows: string[] = [];
  for (let event = 0; event < times.length; event++) {
    const [source, target] = [ends[event], ends[times.length + event]];
    // The times have six decimals, which float32 only approximates.
    if (source < target) rows.push(`${source} ${target} ${Number(times[event].toFixed(6))}\n`);
  }
  const classes = Array.from(labels, (label, node) => `${node} ${label}\n`);
  await writeFile(join(folder, `${name}.txt`), `source target time\n${rows.join('')}`, {
    flush: true,
  });
  await writeFile(join(folder, LABEL_FILE), classes.join(''), { flush: true });
  await Promise.all(paths.map((path) => rm(path)));
}

/** Puts a set's files in `folder` in one step: it then has all of them, or does not exist. */
export async function install(
  files: Map<string, Uint8Array>,
  folder: string,
  name: string,
): Promise<void> {
  await mkdir(dirname(folder), { recursive: true });
  // Not mkdtemp, whose folders only their owner can read.
  const partial = `${folder}.partial-${randomUUID()}`;
  await mkdir(partial);
  try {
    for (const [file, bytes] of files) {
      const saved = file.startsWith('metadata') ? LABEL_FILE : file;
      await writeFile(join(partial, saved), bytes, { flush: true });
    }
    if (files.has('edge_index.npz')) await convertArrays(partial, name);
    await rename(partial, folder).catch((error) => {
      // Another process may have finished the same download first.
      if (!existsSync(folder)) throw error;
    });
  } finally {
    await rm(partial, { recursive: true, force: true });
  }
}
