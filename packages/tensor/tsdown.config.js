import { defineConfig } from 'tsdown';
import library from '../../tsdown.config.js';

const TFJS_IMPORT = /^import (?:(?:\* as )?(.+) from )?("@tensorflow\/.+");$/gm;

// To import CommonJS, Node first scans all of it for exports. For TensorFlow.js that takes three
// times as long as running it, so the bundle requires it instead. The types still import it.
const requireTfjs = {
  name: 'require-tfjs',
  renderChunk(code, { fileName }) {
    if (!fileName.endsWith('.js')) return null;
    const required = code.replace(TFJS_IMPORT, (_, names, from) =>
      names ? `const ${names} = requireTfjs(${from});` : `requireTfjs(${from});`,
    );
    return `import Module from "node:module";\nconst requireTfjs = Module.createRequire(import.meta.url);\n${required}`;
  },
};

export default defineConfig({ ...library, plugins: [requireTfjs] });
