import { mkdirSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { usableCores } from '@driftgraph/core/internal';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../../../test/temporary-folder.ts';

const all = availableParallelism();
const version1 = (quota) => ({ 'cpu/cpu.cfs_quota_us': quota, 'cpu/cpu.cfs_period_us': '100000' });

test.each([
  [{ 'cpu.max': '50000 100000' }, 1],
  [{ 'cpu.max': 'max 100000' }, all],
  [{ 'cpu.max': '99900000 100000' }, all],
  [version1('100000'), 1],
  [version1('-1'), all],
  [{}, all],
])('a container with %j has %i cores', (files, cores) => {
  const cgroup = temporaryFolder();
  mkdirSync(join(cgroup, 'cpu'));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cgroup, name), `${text}\n`);
  expect(usableCores(cgroup)).toBe(cores);
});
