import { execFile } from 'node:child_process';
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { temporaryFolder } from './temporary-folder.ts';

const ROOT = join(import.meta.dirname, '..');
const PACKAGES = readdirSync(join(ROOT, 'packages'));
const FOLDERS = [
  '.',
  'docs',
  'examples',
  'bench',
  'bench/peers',
  'test/fixtures',
  ...PACKAGES.map((name) => `packages/${name}`),
];
const PAGES = FOLDERS.flatMap((folder) =>
  readdirSync(join(ROOT, folder))
    .filter((name) => name.endsWith('.md'))
    .map((name) => join(folder, name)),
);

const read = (page) => readFileSync(join(ROOT, page), 'utf8');
const proseOf = (page) => read(page).replace(/^```[\s\S]*?^```/gm, '');

const BLOCKS = PAGES.flatMap((page) =>
  [...read(page).matchAll(/^```js\n([\s\S]*?)^```/gm)].map(([, code], at) => [at + 1, page, code]),
);

/** Eight teams of six, whose members all call each other on three days. */
function callsTable() {
  const names = ['alice', 'bob', ...Array.from({ length: 46 }, (_, at) => `person${at}`)];
  const rows = [1, 2, 3].flatMap((day) =>
    names.flatMap((name, at) =>
      names.slice(at - (at % 6), at).map((other) => `${name},${other},2024-03-0${day}`),
    ),
  );
  return ['from,to,date', ...rows].join('\n');
}

/** A project that has every package installed, and the files that the docs speak of. */
function readersProject() {
  const folder = temporaryFolder();
  const scope = join(folder, 'node_modules/@driftgraph');
  mkdirSync(scope, { recursive: true });
  for (const name of PACKAGES)
    symlinkSync(join(ROOT, 'packages', name), join(scope, name), 'junction');
  symlinkSync(join(ROOT, 'node_modules/graphology'), join(scope, '../graphology'), 'junction');
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  writeFileSync(join(folder, 'calls.csv'), callsTable());
  copyFileSync(join(ROOT, 'examples/backbones/dot-product.js'), join(folder, 'my-backbone.js'));
  return folder;
}

test.each(BLOCKS)('block %i of %s runs, and prints no missing value', async (_, __, code) => {
  const cwd = readersProject();
  writeFileSync(join(cwd, 'block.js'), code);
  const { stdout } = await promisify(execFile)(process.execPath, ['block.js'], { cwd });
  expect(stdout).not.toMatch(/(?<!: )\b(undefined|NaN)\b/);
});

/** The anchors that GitHub gives a page's headings. */
const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.+)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-'),
  );

/** A link to a folder shows its README. */
const pageAt = (target) => (target.endsWith('.md') ? target : join(target, 'README.md'));

test('every relative link leads to a file, and to a heading if it names one', () => {
  const links = PAGES.flatMap((page) =>
    [...proseOf(page).matchAll(/\]\((?!\w+:)([^)#]*)#?([^)]*)\)/g)].map(([, path, anchor]) => ({
      page,
      target: path ? join(dirname(page), path) : page,
      anchor,
    })),
  );
  const leadsNowhere = ({ target, anchor }) =>
    !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(pageAt(target)).includes(anchor));
  expect(links).not.toEqual([]);
  expect(links.filter(leadsNowhere)).toEqual([]);
});
