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

type Scores = LinksSummary['seenPairs'];

function describe(summary: LinksSummary): string {
  const { backbone = 'forecaster', forecaster, trainingEvents, events, twoSided } = summary;
  const row = (split: string, model: string, scores: Scores) => {
    const { averagePrecision, auc, mrr, historical, pastPairs, newNodes } = scores;
    const others = [historical, pastPairs, newNodes].map((kind) =>
      kind ? formatPercent(kind.averagePrecision) : '',
    );
    return [split, model, ...[averagePrecision, auc, mrr].map(formatPercent), ...others];
  };
  const rows = (['validation', 'test'] as const).flatMap((split) => {
    const scores = split === 'test' ? summary : summary.validation;
    return [
      row(split, backbone, scores),
      ...(forecaster ? [row(split, 'forecaster', forecaster[split])] : []),
      row(split, 'seen pairs', scores.seenPairs),
    ];
  });
  return [
    `Trained on the first ${counted(trainingEvents, 'event')}, validated on the next ${formatCount(summary.validation.events)} and tested on the last ${formatCount(events)}.`,
    twoSided ? 'No source is also a target, so negatives come from the targets.\n' : '',
    formatColumns([
      ['split', 'model', 'AP', 'AUC', 'MRR', 'historical AP', 'past pairs AP', 'new nodes AP'],
      ...rows,
    ]),
  ].join('\n');
}

export function addLinks(program: Command): void {
  const command = defineCommand(
    program,
    'links',
    'Measure how well the forecaster, and any backbone that is named, predict who meets whom next.',
    'links calls.csv --horizon 1',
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
      '--candidates <n|all>',
      'the negatives to rank each event among (default: 20)',
      (text) => (text === 'all' ? text : wholeNumber()(text)),
    )
    .option('--split <shares>', 'training, validation and test (default: 70,15,15)', (text) =>
      text.split(/[,/:]/).map(Number),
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
