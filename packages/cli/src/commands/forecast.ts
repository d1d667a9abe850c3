import { counted, formatCount } from '@driftgraph/core';
import type {
  ExportOptions,
  Forecast,
  ForecastOptions,
  ForecastSummary,
  PredictOptions,
} from '@driftgraph/runner';
import { type Command, Option } from 'commander';
import { type CommonFlags, defineCommand, perform } from '../command.ts';
import {
  addMachineFlags,
  addResumeFlags,
  addTimedTableFlags,
  addTrainingFlags,
  nonNegativeNumber,
  wholeNumber,
} from '../flags.ts';
import { formatColumns, formatPercent, formatSeconds } from '../format.ts';

const PROTOCOLS = { bothWay: 'both-way', forward: 'forward' } as const;

function describeTraining(summary: ForecastSummary, out?: string): string {
  const { facts, entities, relations, snapshots, epochs, bestEpoch, baseline } = summary;
  const period = summary.test ? 'test' : 'valid';
  const sources = { model: summary.test ?? summary.valid, counts: baseline.test ?? baseline.valid };
  const rows = (['bothWay', 'forward'] as const).flatMap((protocol) =>
    (['filtered', 'raw'] as const).flatMap((filter) =>
      Object.entries(sources).map(([source, scores]) => {
        const { mrr, hits1, hits3, hits10 } = scores[protocol][filter];
        const figures = [mrr, hits1, hits3, hits10].map(formatPercent);
        return [`${PROTOCOLS[protocol]}, ${filter}`, source, ...figures];
      }),
    ),
  );
  const kept = bestEpoch > 0 ? `, and kept epoch ${bestEpoch}` : '';
  return [
    `${counted(facts, 'fact')} of ${counted(entities, 'entity', 'entities')} and ${counted(relations, 'relation')}. Snapshots: ${snapshots.train} to train, ${snapshots.valid} to validate, ${snapshots.test} to test.
Trained ${counted(epochs, 'epoch')} in ${formatSeconds(summary.seconds.fitting)}${kept}.`,
    formatColumns([
      [`${summary.task} task, ${period}`, '', 'MRR', 'Hits@1', 'Hits@3', 'Hits@10'],
      ...rows,
    ]),
    out ? `The model is in ${out}.` : 'Nothing was written. Pass --out DIR to keep the model.',
  ].join('\n\n');
}

function describeForecast({ subject, object, relation, after, predictions }: Forecast): string {
  const rows = predictions.flatMap(({ name, probability, occurrences, support }) => {
    const facts = support.map((f) => `${f.time}: ${f.subject} | ${f.relation} | ${f.object}`);
    const [first = '', ...others] = facts;
    return [
      [name, formatPercent(probability), formatCount(occurrences), first],
      ...others.map((fact) => ['', '', '', fact]),
    ];
  });
  const header = [relation === undefined ? 'relation' : 'object', 'chance', 'seen', 'past facts'];
  const question = [subject, relation ?? '?', object ?? '?'].join(' | ');
  return `After ${after}: ${question}\n\n${formatColumns([header, ...rows])}`;
}

function addTrain(parent: Command): void {
  const command = defineCommand(
    parent,
    'train',
    'Train a forecaster, and score it beside plain counting.',
    'forecast train facts.csv --every 1d --out runs/facts',
    'forecast train icews14s --task entity --out runs/objects',
  )
    .argument('<facts>', 'a file of subject, relation, object and time, or a folder of splits')
    .optionsGroup('Model:')
    .addOption(
      new Option('--task <task>', 'what to forecast (default: relation)').choices([
        'relation',
        'entity',
      ]),
    )
    .option('--every <length>', 'the length of a snapshot, such as 1d (default: one for each time)')
    .option('--dimensions <d>', "the width of DECRL's vectors", wholeNumber())
    .option('--clusters <k>', 'the number of blocs', wholeNumber())
    .option('--window <w>', 'the past snapshots that DECRL reads', wholeNumber())
    .option('--layers <l>', 'graph convolutions for each snapshot', wholeNumber())
    .option('--fusion <beta>', 'the weight of the past in each bloc', nonNegativeNumber)
    .option('--smoothness <lambda>', 'the weight of the smoothness loss', nonNegativeNumber)
    .option(
      '--without <parts>',
      'leave out alignment, fusion, correlation, global-graph, smoothness or decrl',
      (list, earlier: string[] = []) => [...earlier, ...list.split(',').map((part) => part.trim())],
    );
  addTimedTableFlags(addResumeFlags(addTrainingFlags(command))).action(
    (facts: string, flags: ForecastOptions & CommonFlags) =>
      perform(flags, async (context) => {
        const { runForecast } = await import('@driftgraph/runner');
        const json = await runForecast(facts, flags, context);
        return { json, text: describeTraining(json, flags.out) };
      }),
  );
}

function addModelFlags(command: Command): Command {
  command
    .argument('<dir>', 'the folder that forecast train wrote')
    .option('--facts <newer>', 'newer facts to take into account, without training');
  return addTimedTableFlags(addMachineFlags(command));
}

function addPredict(parent: Command): void {
  const command = defineCommand(
    parent,
    'predict',
    'Forecast the step after all known facts, with the facts behind each answer.',
    'forecast predict runs/facts --subject China --object Japan',
    'forecast predict runs/objects --subject China --relation Consult --facts today.csv',
  )
    .requiredOption('--subject <name>', 'who acts')
    .option('--object <name>', 'on whom, to ask a relation model')
    .option('--relation <name>', 'how, to ask an entity model')
    .option('--top <n>', 'the number of answers (default: 10)', wholeNumber());
  addModelFlags(command).action((dir: string, flags: PredictOptions & CommonFlags) =>
    perform(flags, async (context) => {
      const { runPredict } = await import('@driftgraph/runner');
      const json = await runPredict(dir, flags, context);
      return { json, text: describeForecast(json) };
    }),
  );
}

function addExport(parent: Command): void {
  const command = defineCommand(
    parent,
    'export',
    "Write the embeddings, and the entities' shares in each bloc at each snapshot.",
    'forecast export runs/facts --out runs/blocs',
  )
    .requiredOption('--out <dir>', 'the folder to write to')
    .option('--force', 'replace an earlier export there')
    .option('--all-entities', 'list every entity at every snapshot, not only the active ones');
  addModelFlags(command).action((dir: string, flags: ExportOptions & CommonFlags) =>
    perform(flags, async (context) => {
      const { runExport } = await import('@driftgraph/runner');
      const json = await runExport(dir, flags, context);
      return { json, text: `Wrote ${json.files.join(', ')} to ${flags.out}.` };
    }),
  );
}

export function addForecast(program: Command): void {
  const forecast = program
    .command('forecast')
    .description('Forecast the next events among (subject, relation, object, time) facts.');
  for (const add of [addTrain, addPredict, addExport]) add(forecast);
}
