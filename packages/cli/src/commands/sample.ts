import { join } from 'node:path';
import { counted } from '@driftgraph/core';
import type { SampleOptions } from '@driftgraph/runner';
import type { Command } from 'commander';
import { type CommonFlags, defineCommand, perform } from '../command.ts';
import { nonNegativeNumber, wholeNumber } from '../flags.ts';

export function addSample(program: Command): void {
  defineCommand(
    program,
    'sample',
    'Generate events among planted communities, with their labels.',
    'sample --out sample --nodes 5000 --communities 12',
  )
    .requiredOption('--out <dir>', 'the folder for events.csv and labels.csv')
    .option('--force', 'replace an earlier sample there')
    .option('--nodes <n>', 'how many nodes (default: 1000)', wholeNumber(2))
    .option('--events <n>', 'how many events (default: 20 per node)', wholeNumber())
    .option('--communities <k>', 'how many communities (default: 4)', wholeNumber())
    .option('--mixing <share>', 'events between communities (default: 0.1)', nonNegativeNumber)
    .option('--seed <n>', 'the same seed gives the same bytes (default: 0)', wholeNumber(0))
    .action((flags: SampleOptions & CommonFlags) =>
      perform(flags, async () => {
        const { writeSample } = await import('@driftgraph/runner');
        const json = await writeSample(flags);
        const [events, labels] = ['events.csv', 'labels.csv'].map((name) => join(flags.out, name));
        const text = `Wrote ${counted(json.events, 'event')} among ${counted(json.nodes, 'node')} to ${events}, and their ${counted(json.communities, 'community', 'communities')} to ${labels}.`;
        return { json, text };
      }),
    );
}
