import { readFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { build, defineConfig } from 'tsdown';
import library from '../../tsdown.config.js';

async function bundleForBrowser(entry) {
  const options = { platform: 'browser', target: 'es2022', dts: false, minify: true };
  const [{ chunks }] = await build({ ...library, ...options, entry, config: false, write: false });
  return chunks[0].code;
}

// `import text from './file?text'` makes the page's styles and script part of the library, so that
// they go wherever a bundler takes that.
const importText = {
  name: 'import-text',
  resolveId: {
    filter: { id: /\?text$/ },
    handler: (id, importer) => `\0${resolve(dirname(importer), id.replace(/\?text$/, '.text'))}`,
  },
  load: {
    filter: { id: /\.text$/ },
    async handler(id) {
      const path = id.slice(1, -'.text'.length);
      const code = await (path.endsWith('.ts') ? bundleForBrowser(path) : readFile(path, 'utf8'));
      return { code, moduleType: 'text' };
    },
  },
};

export default defineConfig({ ...library, plugins: [importText] });
