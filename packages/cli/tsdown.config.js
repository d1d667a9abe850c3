import { defineConfig } from 'tsdown';
import library from '../../tsdown.config.js';

// Commander is bundled, as finding and loading its files takes half as long as Node's own start.
export default defineConfig({
  ...library,
  deps: { onlyBundle: ['commander'] },
  outputOptions: { comments: { jsdoc: false } },
  // A name with LICENSE in it would make pnpm leave our own licence out of the tarball.
  copy: [{ from: 'node_modules/commander/LICENSE', rename: 'commander-notice.txt' }],
});
