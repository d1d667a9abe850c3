import { defineConfig } from 'tsdown';
import library from '../../tsdown.config.js';

export default defineConfig([
  { ...library, copy: ['src/page/*.css'] },
  // The page's script is a bundle of its own, which the library reads and inlines.
  {
    ...library,
    entry: ['src/page/page.ts'],
    platform: 'browser',
    target: 'es2022',
    dts: false,
    minify: true,
  },
]);
