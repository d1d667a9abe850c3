import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { build, defineConfig } from 'tsdown';
import library from '../../tsdown.config.js';

// d3 and Preact are development dependencies, so only the parts in use are bundled.
const bundling = { deps: { onlyBundle: false } };

/** The licences of the bundled packages, which have to go wherever their code goes. */
function notices({ modules }) {
  const folders = Object.entries(modules)
    .filter(([, { renderedLength }]) => renderedLength > 0)
    .flatMap(([id]) => id.match(/^.*node_modules[\\/][^\\/]+/) ?? []);
  const texts = folders.map((folder) => {
    const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    return readFileSync(join(folder, file), 'utf8').trim();
  });
  return texts.length > 0 ? `\n/*!\n${[...new Set(texts)].join('\n\n')}\n*/\n` : '';
}

async function bundleForBrowser(entry) {
  const [{ chunks }] = await build({
    ...library,
    entry,
    config: false,
    write: false,
    platform: 'browser',
    target: 'es2022',
    dts: false,
    minify: true,
    deps: { alwaysBundle: /^@driftgraph\//, neverBundle: /^node:/, onlyBundle: false },
    treeshake: { moduleSideEffects: (id) => id.includes('d3-transition') },
  });
  return chunks[0].code + notices(chunks[0]);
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
      const code = path.endsWith('.tsx')
        ? await bundleForBrowser(path)
        : readFileSync(path, 'utf8');
      return { code, moduleType: 'text' };
    },
  },
};

export default defineConfig({
  ...library,
  ...bundling,
  plugins: [importText],
  outputOptions: { footer: notices },
});
