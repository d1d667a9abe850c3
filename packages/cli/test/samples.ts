import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeSample } from '@driftgraph/runner';
import { temporaryFolder } from '../../../test/temporary-folder.ts';

/** A temporary folder with the events and labels of three clear communities. */
export async function sampleFolder(options = {}) {
  const folder = temporaryFolder();
  await writeSample({ out: folder, nodes: 60, communities: 3, ...options });
  return { folder, events: join(folder, 'events.csv'), labels: join(folder, 'labels.csv') };
}

/** A hash of each file that the same seed must repeat. */
export function repeatableFiles(folder: string) {
  const hashOf = (name: string) =>
    createHash('sha256')
      .update(readFileSync(join(folder, name)))
      .digest('hex');
  return {
    model: hashOf('model.driftgraph'),
    embeddings: hashOf('embeddings.npy'),
    clusters: hashOf('clusters.csv'),
  };
}

/** The cells of a CSV file that needs no quotes, header first. */
export function readRows(path: string) {
  return readFileSync(path, 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.split(','));
}
