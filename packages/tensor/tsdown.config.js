import { defineConfig } from 'tsdown';
import library from '../../tsdown.config.js';

// All copies of TensorFlow.js in a process share one engine, one backend and one table of gradients
// through the global object. The bundled copy is given an object of its own instead.
const ownTensorFlow = {
  name: 'own-tensorflow',
  transform: {
    filter: { id: /global_util\.js$|platform_node\.js$|seedrandom\.js$/ },
    handler(code, id) {
      const patched = code
        .replace('let globalNameSpace;', 'let globalNameSpace = { fetch };')
        // A `require` would not outlive a user's bundler.
        .replace(/require\(('(?:util|crypto|node-fetch)')\)/g, 'process.getBuiltinModule($1)');
      if (patched === code) throw new Error(`${id} is not the version that this patch is for.`);
      return patched;
    },
  },
};

export default defineConfig([
  {
    ...library,
    dts: false,
    plugins: [ownTensorFlow],
    deps: { alwaysBundle: [/^@tensorflow\/tfjs-(core|backend-cpu)/], onlyBundle: false },
    inputOptions: { resolve: { mainFields: ['module', 'main'] } },
    outputOptions: { comments: false },
    copy: ['tensorflow-notice.txt'],
  },
  // The types still come from the installed package.
  { ...library, dts: { ...library.dts, emitDtsOnly: true } },
]);
