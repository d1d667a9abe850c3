import { defineConfig } from 'tsdown';

/** Every package builds from its own folder with this file. */
export default defineConfig({
  cwd: process.cwd(),
  entry: ['src/index.ts'],
  platform: 'node',
  target: 'node20.19',
  fixedExtension: false,
  dts: { oxc: true },
  logLevel: 'warn',
});
