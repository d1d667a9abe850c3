import { existsSync } from 'node:fs';
import { defineConfig } from 'tsdown';

/** Every package builds from its own folder with this file. */
export default defineConfig({
  cwd: process.cwd(),
  // `internal` is what only sibling packages import. It shares its modules with the index.
  entry: ['src/index.ts', 'src/internal.ts'].filter((file) => existsSync(file)),
  platform: 'node',
  target: 'node20.19',
  fixedExtension: false,
  dts: { oxc: true },
  logLevel: 'warn',
});
