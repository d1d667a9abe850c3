import { counted } from '@driftgraph/core';
import type { GraphExportOptions } from '@driftgraph/runner';
import { type Command, Option } from 'commander';
import { type CommonFlags, defineCommand, perform } from '../command.ts';

export function addExport(program: Command): void {
  defineCommand(
    program,
    'export',
    'Write the graph of a run with its communities, for Gephi and the like.',
    'export runs/calls --format gexf --out calls.gexf',
  )
    .argument('<run>', 'the folder of a run of cluster, track or update')
    .requiredOption('--out <file>', 'the file to write')
    .addOption(new Option('--format <name>', 'default: as --out ends').choices(['gexf', 'graphml']))
    .option('--force', 'replace the file if it exists')
    .action((run: string, flags: GraphExportOptions & CommonFlags) =>
      perform(flags, async (context) => {
        const { runGraphExport } = await import('@driftgraph/runner');
        const json = await runGraphExport(run, flags, context);
        const contents = `${counted(json.nodes, 'node')} and ${counted(json.events, 'event')}`;
        return { json, text: `Wrote ${contents} to ${json.file}.` };
      }),
    );
}
