import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';

const folder = process.env.DRIFTGRAPH_DATA ?? '';
const present = existsSync(folder);

/** The path of a file among the public data sets. */
export const dataPath = (...parts: string[]) => join(folder, ...parts);

/** A test that needs the public data sets, and says so when it skips without them. */
export function testOnRealData(title: string, body: () => unknown) {
  test(title, async ({ skip }) => {
    if (!present) {
      console.warn(`Skipped "${title}": set DRIFTGRAPH_DATA to a folder of the data sets.`);
      skip();
    }
    await body();
  });
}
