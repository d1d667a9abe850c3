import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { defineConfig } from 'tsdown';
import library from '../../tsdown.config.js';

const mathjs = realpathSync('node_modules/mathjs');

// Built apart, the index is one file, which loads sooner than it would with shared chunks.
export default defineConfig([
  library,
  {
    ...library,
    entry: ['src/sweep.ts', 'src/sandbox-process.ts'],
    // Loading all of mathjs takes most of a second, so the part that we call is bundled.
    deps: { onlyBundle: false },
    copy: [
      { from: join(mathjs, 'LICENSE'), rename: 'mathjs-terms.txt' },
      { from: join(mathjs, 'NOTICE'), rename: 'mathjs-notice.txt' },
      { from: join(mathjs, '../typed-function/LICENSE'), rename: 'typed-function-notice.txt' },
    ],
  },
]);
