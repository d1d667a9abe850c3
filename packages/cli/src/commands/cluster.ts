import type { ClusterOptions, ClusterSummary } from '@driftgraph/runner';
import type { Command } from 'commander';
import { type CommonFlags, defineCommand, perform } from '../command.ts';
import {
  addClusteringFlags,
  addReadingFlags,
  addResultFlags,
  addResumeFlags,
  addTrainingFlags,
} from '../flags.ts';
import { describeModel } from '../model-text.ts';

function describe(summary: ClusterSummary, out?: string): string {
  return [
    describeModel(summary),
    out ? `The results are in ${out}.` : 'Nothing was written. Pass --out DIR to keep the results.',
  ].join('\n\n');
}

export function addCluster(program: Command): void {
  const command = defineCommand(
    program,
    'cluster',
    'Find the communities in a log of events.',
    'cluster calls.csv --out runs/calls',
    'cluster calls.csv --clusters 8 --labels teams.csv --backbone tgn',
  ).argument('<events>', 'a file with a source, a target and a time in each row');
  addClusteringFlags(command);
  addResumeFlags(addResultFlags(addTrainingFlags(command)));
  addReadingFlags(command).action((events: string, flags: ClusterOptions & CommonFlags) =>
    perform(flags, async (context) => {
      const { runCluster } = await import('@driftgraph/runner');
      const json = await runCluster(events, flags, context);
      return { json, text: describe(json, flags.out) };
    }),
  );
}
