import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';

/** From the bottom up, as docs/architecture.md draws them. */
const LAYERS = [
  ['core'],
  ['temporal-graph', 'kernels', 'store', 'eval'],
  ['datasets', 'backbone', 'embed', 'clustering', 'tensor'],
  ['forecast'],
  ['tgc', 'htne', 'tgn', 'trend', 'decrl'],
  ['report'],
  ['runner'],
  ['cli'],
];

const read = (path) => readFileSync(path, 'utf8');
const layerOf = (name) => LAYERS.findIndex((layer) => layer.includes(name));
const packages = readdirSync('packages').filter((name) => existsSync(`packages/${name}/src`));

/** Each source file of a package with what it imports, types included. */
function importsIn(name) {
  const folder = join('packages', name, 'src');
  const files = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith('.ts'));
  return new Map(
    files.map((file) => [
      join(folder, file),
      ts.preProcessFile(read(join(folder, file))).importedFiles.map(({ fileName }) => fileName),
    ]),
  );
}

function circlesIn(imports) {
  const [circles, done] = [[], new Set()];
  const visit = (file, trail) => {
    if (trail.includes(file)) circles.push([...trail.slice(trail.indexOf(file)), file].join(' → '));
    if (trail.includes(file) || done.has(file)) return;
    for (const name of imports.get(file) ?? []) {
      if (name.startsWith('.')) visit(join(dirname(file), name), [...trail, file]);
    }
    done.add(file);
  };
  for (const file of imports.keys()) visit(file, []);
  return circles;
}

test('a circle of imports is found', () => {
  const imports = new Map(Object.entries({ a: ['./b'], b: ['./c', 'fs'], c: ['./b'] }));
  expect(circlesIn(imports)).toEqual(['b → c → b']);
});

test.each(packages)('the files of %s import each other in no circle', (name) => {
  expect(circlesIn(importsIn(name))).toEqual([]);
});

test.each(packages)('%s imports only from the layers below it', (name) => {
  const siblings = [...importsIn(name).values()]
    .flat()
    .flatMap((imported) => /^@driftgraph\/([^/]+)/.exec(imported)?.[1] ?? []);
  expect(layerOf(name)).toBeGreaterThanOrEqual(0);
  expect([...new Set(siblings)].filter((other) => layerOf(other) >= layerOf(name))).toEqual([]);
});

test.each(packages.filter((name) => name !== 'tensor'))('%s imports no TensorFlow.js', (name) => {
  const imported = [...importsIn(name).values()].flat();
  expect(imported.filter((other) => other.startsWith('@tensorflow/'))).toEqual([]);
});

const libraries = packages.filter((name) => name !== 'cli');

test.each(libraries)('the README of %s names each value of its index', async (name) => {
  const named = new Set(read(`packages/${name}/README.md`).match(/\w+/g));
  const values = Object.keys(await import(`../packages/${name}/dist/index.js`));
  expect(values.filter((value) => !named.has(value))).toEqual([]);
});
