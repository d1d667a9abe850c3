// Why the starts keep their own eigenvector routine: mathjs's loading, and its `eigs` beside ours.
import { Random } from '@driftgraph/core';
import { symmetricEigen } from '../packages/embed/src/symmetric-eigen.ts';
import { alternate, secondsOf } from './harness.ts';

const SIZE = 128;

const loading = await secondsOf(() => import('mathjs'));
const { eigs } = await import('mathjs');
const random = new Random(1);
const draws = Array.from({ length: SIZE }, () => Array.from({ length: SIZE }, () => random.next()));
const matrix = draws.map((row, i) => row.map((value, j) => value + draws[j][i]));
const { ours, mathjs } = await alternate({
  ours: () => secondsOf(() => symmetricEigen(matrix.flat(), SIZE)),
  mathjs: () => secondsOf(() => eigs(matrix)),
});
console.table({ [`Seconds for ${SIZE} × ${SIZE}`]: { ours, mathjs, 'loading mathjs': loading } });
