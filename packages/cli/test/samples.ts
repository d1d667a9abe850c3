import { join } from 'node:path';
import { writeSample } from '@driftgraph/runner';
import { temporaryFolder } from '../../../test/temporary-folder.ts';

/** A temporary folder with the events and labels of three clear communities. */
export async function sampleFolder(options = {}) {
  const folder = temporaryFolder();
  await writeSample({ out: folder, nodes: 60, communities: 3, ...options });
  return { folder, events: join(folder, 'events.csv'), labels: join(folder, 'labels.csv') };
}
