import { formatCount } from '@driftgraph/core';
import type { Command } from 'commander';
import { type CommonFlags, defineCommand, perform } from '../command.ts';
import { formatColumns } from '../format.ts';

const countOrBlank = (count?: number) => (count === undefined ? '' : formatCount(count));

async function listDatasets() {
  const { DATASETS, findDataset } = await import('@driftgraph/datasets');
  const found = await Promise.all(DATASETS.map(({ name }) => findDataset(name)));
  const table = formatColumns([
    ['name', 'kind', 'nodes', 'events', 'classes', 'relations', 'status', 'terms', 'credit'],
    ...DATASETS.map((set, index) => [
      set.name,
      set.kind,
      ...[set.nodes, set.events, set.classes, set.relations].map(countOrBlank),
      found[index] ? 'here' : set.obtainFrom ? 'by hand' : 'download',
      set.terms.startsWith('CC') ? set.terms : 'cite',
      set.credit,
    ]),
  ]);
  return {
    json: { datasets: DATASETS.map((set, index) => found[index] ?? set) },
    text: `${table}\n\n"driftgraph datasets get NAME" gives a set's files and terms, or says where to get it.`,
  };
}

export function addDatasets(program: Command): void {
  const datasets = program
    .command('datasets')
    .description("List and download the papers' data sets.");
  defineCommand(datasets, 'list', 'List the sets, with their counts, terms and credit.').action(
    (flags: CommonFlags) => perform(flags, listDatasets),
  );
  defineCommand(
    datasets,
    'get',
    'Download a set unless it is here already, and print where its files are.',
    'datasets get school',
  )
    .argument('<name>', 'a name from the list')
    .action((name: string, flags: CommonFlags) =>
      perform(flags, async (context) => {
        const { getDataset } = await import('@driftgraph/datasets');
        const set = await getDataset(name, context);
        const text = formatColumns([
          [set.name, set.description],
          [set.kind, set.path],
          ...(set.labels ? [['labels', set.labels]] : []),
          ['credit', set.credit],
          ['terms', set.terms],
        ]);
        return { json: set, text };
      }),
    );
}
