// The paper's five ablations on the default model, and each task's default without any of DECRL.
//   npx tsx examples/decrl-ablation.ts [--quick] [--seeds 0] [--models default,no-decrl]
import { sweepModels } from './decrl-setup.ts';
import { folderFor, percent } from './setup.ts';

const PARTS = ['alignment', 'fusion', 'correlation', 'global-graph', 'smoothness', 'decrl'];

const summary = await sweepModels(await folderFor('decrl-ablation'), {
  default: {},
  ...Object.fromEntries(PARTS.map((part) => [`no-${part}`, { without: [part] }])),
  entities: { task: 'entity' },
  'entities-no-decrl': { task: 'entity', without: ['decrl'] },
});

console.table(
  summary.map((row) => ({
    ...row.position,
    seeds: row.finished,
    'validation MRR': percent(row, 'valid.bothWay.filtered.mrr', 2),
    'test MRR': percent(row, 'bothWay.filtered.mrr', 2),
  })),
);
console.log('Both-way and filtered. In the paper each ablation does harm, and fusion the most.');
