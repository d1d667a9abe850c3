// DECRL's table: test scores, both-way, raw and filtered, beside counting and the published figures.
//   npx tsx examples/decrl-table.ts [--quick] [--data icews14s,icews18] [--models default,paper]
import { sweepModels } from './decrl-setup.ts';
import { folderFor, percent } from './setup.ts';

/** MRR, as later papers quote it. Those of relations are probably raw, and those of entities filtered. */
const PUBLISHED: Record<string, Record<string, string>> = {
  icews14s: {
    default: 'HEDRA 47.86',
    paper: 'DECRL 42.90',
    entities: 'TiRGN 44.0, LogCL 48.9, DNCL 51.2',
  },
  icews18: { default: 'HEDRA 46.77', paper: 'DECRL 43.36' },
};

const summary = await sweepModels(await folderFor('decrl-table'), {
  default: {},
  entities: { task: 'entity' },
  paper: { preset: 'paper', epochs: 4 },
});

console.table(
  summary.map((row) => ({
    ...row.position,
    seeds: row.finished,
    'raw MRR': percent(row, 'bothWay.raw.mrr', 2),
    'filtered MRR': percent(row, 'bothWay.filtered.mrr', 2),
    'Hits@1': percent(row, 'bothWay.filtered.hits1', 2),
    'Hits@3': percent(row, 'bothWay.filtered.hits3', 2),
    'Hits@10': percent(row, 'bothWay.filtered.hits10', 2),
    'counting MRR': (100 * row.mean['counts.bothWay.filtered.mrr']).toFixed(2),
    'published MRR': PUBLISHED[String(row.position.data)]?.[String(row.position.model)] ?? '',
  })),
);
