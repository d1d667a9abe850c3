import { counted, formatCount } from '@driftgraph/core';
import type { LinksOptions, LinksSummary } from '@driftgraph/runner';
import type { Command } from 'commander';
import { type CommonFlags, defineCommand, perform } from '../command.ts';
import {
  addBackboneFlags,
  addReadingFlags,
  addTrainingFlags,
  featuresFlag,
  wholeNumber,
} from '../flags.ts';
import { formatColumns, formatPercent } from '../format.ts';

function describe(summary: LinksSummary): string {
  const { backbone, validation, trainingEvents, events, twoSided } = summary;
  const row = (split: string, model: string, scores: LinksSummary['seenPairs']) => {
    const { averagePrecision, auc, mrr, historical } = scores;
    const values = [averagePrecision, auc, mrr, historical.averagePrecision, historical.auc];
    return [split, model, ...values.map(formatPercent)];
  };

  return [
    `Trained on the first ${counted(trainingEvents, 'event')}, validated on the next ${formatCount(validation.events)} and tested on the last ${formatCount(events)}.`,
    twoSided ? 'No source is also a target, so negatives come from the targets.\n' : '',
    formatColumns([
      ['split', 'model', 'AP', 'AUC', 'MRR', 'historical AP', 'historical AUC'],
      row('validation', backbone, validation),
      row('validation', 'seen pairs', validation.seenPairs),
      row('test', backbone, summary),
      row('test', 'seen pairs', summary.seenPairs),
    ]),
  ].join('\n');
}

export function addLinks(program: Command): void {
  const command = defineCommand(
    program,
    'links',
    'Measure how well a backbone predicts who meets whom next.',
    'links calls.csv --backbone tgn',
    'links calls.csv --backbone ./my-backbone.js --json',
  ).argument('<events>', 'a file with a source, a target and a time in each row');
  addBackboneFlags(command)
    .addOption(featuresFlag())
    .option('--random-start', 'start from random rows (the default for tgn)')
    .option('--no-random-start', 'start from an embedding of the training events');
  addTrainingFlags(command)
    .optionsGroup('Scoring:')
    .option(
      '--candidates <n>',
      'random negatives to rank each event among (default: 20)',
      wholeNumber(),
    )
    .option(
      '--horizon <n>',
      'events predicted before they are observed (default: 200)',
      wholeNumber(),
    );
  addReadingFlags(command).action((events: string, flags: LinksOptions & CommonFlags) =>
    perform(flags, async (context) => {
      const { runLinks } = await import('@driftgraph/runner');
      const json = await runLinks(events, flags, context);
      return { json, text: describe(json) };
    }),
  );
}
