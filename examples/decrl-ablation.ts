// The paper's five ablations on the default model, and the default without any of DECRL.
//   npx tsx examples/decrl-ablation.ts [--quick] [--seeds 0] [--models full,decrl]
import { sweepModels } from './decrl-setup.ts';
import { folderFor, percent } from './setup.ts';

const PARTS = ['alignment', 'fusion', 'correlation', 'global-graph', 'smoothness', 'decrl'];

const summary = await sweepModels(await folderFor('decrl-ablation'), {
  full: {},
  ...Object.fromEntries(PARTS.map((part) => [part, { without: [part] }])),
});

console.table(
  summary.map((row) => ({
    data: row.position.data,
    model: row.position.model === 'full' ? 'full' : `without ${row.position.model}`,
    seeds: row.finished,
    'validation MRR': percent(row, 'valid.bothWay.filtered.mrr', 2),
    'test MRR': percent(row, 'bothWay.filtered.mrr', 2),
  })),
);
console.log('Both-way and filtered. In the paper each ablation does harm, and fusion the most.');
