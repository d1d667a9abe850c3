import { defineConfig } from 'tsdown';
import library from '../../tsdown.config.js';

// The WebAssembly is part of the script, so that it goes wherever a bundler takes that.
export default defineConfig({
  ...library,
  entry: [...library.entry, 'src/driftgraph-worker.ts'],
  loader: { '.wasm': 'base64' },
});
