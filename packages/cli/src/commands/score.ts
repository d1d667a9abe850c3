import { counted } from '@driftgraph/core';
import type { TableOptions } from '@driftgraph/datasets';
import type { Command } from 'commander';
import { type CommonFlags, defineCommand, perform } from '../command.ts';
import { addTableFlags } from '../flags.ts';
import { formatScores } from '../format.ts';

export function addScore(program: Command): void {
  const command = defineCommand(
    program,
    'score',
    'Compare clusters, or a timeline of them, with the true labels.',
    'score runs/calls/clusters.csv teams.csv',
    'score runs/weekly/timeline.csv true-timeline.csv',
  )
    .argument('<predicted>', 'a file of node and cluster, or a timeline')
    .argument('<truth>', 'a file of node and label, or a timeline');
  addTableFlags(command).action(
    (predicted: string, truth: string, flags: TableOptions & CommonFlags) =>
      perform(flags, async (context) => {
        const { scoreFiles } = await import('@driftgraph/runner');
        const scores = await scoreFiles(predicted, truth, flags, context);
        const scope = scores.windows
          ? `The mean of ${counted(scores.windows.length, 'window')}`
          : `On ${counted(scores.scored, 'node')}`;
        return { json: scores, text: `${scope}: ${formatScores(scores)}` };
      }),
  );
}
