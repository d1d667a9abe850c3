import { execFile } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { publint } from 'publint';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { temporaryFolder } from './temporary-folder.ts';

vi.setConfig({ testTimeout: 600_000, hookTimeout: 600_000 });

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const readJson = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));
const PACKAGES = readdirSync(join(ROOT, 'packages')).map((name) =>
  readJson(ROOT, 'packages', name, 'package.json'),
);
/** The installed programs also run on the Node that DRIFTGRAPH_OTHER_NODE names. */
const NODES = [process.execPath, process.env.DRIFTGRAPH_OTHER_NODE].filter(Boolean);

// What pnpm sets for its own scripts would let the installed packages see the workspace.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(NODE_PATH|npm_config_user_agent)$/.test(name)),
);
env.TURBO_CACHE_DIR ??= join(ROOT, '.turbo', 'cache');
env.npm_config_prefer_offline = 'true';
const run = async (cwd, command, ...args) =>
  (await promisify(execFile)(command, args, { cwd, env })).stdout;
const pnpm = (...args) =>
  run(ROOT, 'npx', '-y', readJson(ROOT, 'package.json').packageManager, ...args);

const tarballs = mkdtempSync(join(tmpdir(), 'driftgraph-'));
beforeAll(() => pnpm('--filter', './packages/*', 'pack', '--pack-destination', tarballs));
afterAll(() => rmSync(tarballs, { recursive: true }));

const tarballOf = ({ name, version }) =>
  join(tarballs, `${name.replace('@', '').replace('/', '-')}-${version}.tgz`);

function tarballsFor(...names) {
  const needed = PACKAGES.filter(({ name }) => names.includes(name));
  return needed.flatMap((found) => [
    tarballOf(found),
    ...tarballsFor(...Object.keys(found.dependencies ?? {})),
  ]);
}

async function install(specs) {
  const folder = temporaryFolder();
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  cpSync(join(ROOT, 'test', 'installed'), folder, { recursive: true });
  await run(folder, 'npm', 'install', '--no-audit', '--no-fund', ...new Set(specs));
  return folder;
}

async function expectOutput(folder, args, expected) {
  for (const node of NODES)
    expect(JSON.parse(await run(folder, node, ...args))).toMatchObject(expected);
}

async function expectWorkingCommand(folder) {
  const command = join('node_modules', '.bin', 'driftgraph');
  await run(folder, command, 'sample', '--out', 'data', '--nodes', '60', '--communities', '2');
  for (const backbone of ['htne', 'tgn']) {
    const flags = `--clusters 2 --labels data/labels.csv --backbone ${backbone} --epochs 1 --out run --force --json`;
    await expectOutput(folder, [command, 'cluster', 'data/events.csv', ...flags.split(' ')], {
      metrics: { acc: expect.toSatisfy((acc) => acc > 0.9) },
    });
  }
  expect(statSync(join(folder, 'run', 'report.html')).size).toBeGreaterThan(5000);
}

test.each(PACKAGES)('$name passes publint, and holds the licence', async (found) => {
  const tarball = new Uint8Array(readFileSync(tarballOf(found))).buffer;
  const { messages } = await publint({ pack: { tarball }, level: 'warning' });
  expect(messages).toEqual([]);
  const files = (await run(ROOT, 'tar', '-tzf', tarballOf(found))).split('\n');
  expect(files).toContain('package/LICENSE');
});

test('eval works alone', async () => {
  const folder = await install(tarballsFor('@driftgraph/eval'));
  const script =
    "import('@driftgraph/eval').then((m) => console.log(JSON.stringify(m.scoreClustering([0, 0, 1, 1], [1, 1, 0, 2]))))";
  await expectOutput(folder, ['-e', script], { acc: 0.75 });
});

test('tgc with htne trains on threads, in under 25 MB and without TensorFlow.js', async () => {
  const folder = await install(tarballsFor('@driftgraph/tgc', '@driftgraph/htne'));
  const files = readdirSync(join(folder, 'node_modules'), { recursive: true });
  expect(files.filter((path) => path.includes('tensor'))).toEqual([]);
  const bytes = files.reduce(
    (sum, path) => sum + statSync(join(folder, 'node_modules', path)).size,
    0,
  );
  expect(bytes).toBeLessThan(25e6);
  await expectOutput(
    folder,
    ['cluster.js'],
    Array.from({ length: 20 }, (_, i) => `n${2 * i}`),
  );
  cpSync(join(ROOT, 'packages', 'kernels', 'test', 'threads.js'), join(folder, 'threads.js'));
  await expectOutput(folder, ['threads.js'], { threads: [0, 1, 2], eachOnce: true });
});

test('decrl forecasts with only what it declares, and installs no native device', async () => {
  const folder = await install(tarballsFor('@driftgraph/decrl'));
  expect(readdirSync(join(folder, 'node_modules', '@tensorflow')).join()).not.toMatch(/node|gpu/);
  await expectOutput(folder, ['forecast.js'], { mrr: 1, loss: expect.any(Number) });
});

test('all packages install together, their types resolve, and the command line works', async () => {
  const folder = await install(PACKAGES.map(tarballOf));
  // A missing or untyped package would be `any`, and then the expected error would not come.
  const uses = PACKAGES.filter(({ exports }) => exports).map(
    ({ name }, i) => `import * as p${i} from '${name}';\n// @ts-expect-error\np${i}.missing;\n`,
  );
  writeFileSync(join(folder, 'types.ts'), uses.join(''));
  const tsc = join(ROOT, 'node_modules', 'typescript', 'bin', 'tsc');
  const types = ['--typeRoots', join(ROOT, 'node_modules', '@types'), '--types', 'node'];
  const flags = '--strict --noEmit --module nodenext --target es2023'.split(' ');
  const errors = await run(folder, process.execPath, tsc, ...flags, ...types, 'types.ts').catch(
    ({ stdout }) => stdout,
  );
  // TensorFlow.js's own declarations clash with newer DOM types.
  expect(
    errors
      .split('\n')
      .filter((line) => /^\S/.test(line) && !/@tensorflow|@webgpu|lib\.dom/.test(line)),
  ).toEqual([]);
  await expectWorkingCommand(folder);
});

test('the last commit installs from git as a working command', async ({ skip }) => {
  if (!existsSync(join(ROOT, '.git'))) {
    console.warn('Skipped installing from git: this copy is not a git repository.');
    skip();
  }
  await expectWorkingCommand(await install([`git+${pathToFileURL(ROOT).href.replace(/\/$/, '')}`]));
});
