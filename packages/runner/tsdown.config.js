import { defineConfig } from 'tsdown';
import library from '../../tsdown.config.js';

// Built apart, the index is one file, which loads sooner than it would with shared chunks.
export default defineConfig([
  library,
  { ...library, entry: ['src/sweep.ts', 'src/sandbox-process.ts'] },
]);
