import type {
  ExportOptions,
  ForecastOptions,
  PredictOptions,
  SurpriseOptions,
} from '@driftgraph/runner';
import { type Command, Option } from 'commander';
import { type CommonFlags, defineCommand, perform } from '../command.ts';
import {
  addMachineFlags,
  addOutputFlags,
  addReadingFlags,
  addResumeFlags,
  addTrainingFlags,
  nonNegativeNumber,
  wholeNumber,
} from '../flags.ts';
import {
  describeForecast,
  describeSurprise,
  describeTraining,
  FORECAST_KEY,
} from '../forecast-text.ts';

function addTrain(parent: Command): void {
  const command = defineCommand(
    parent,
    'train',
    'Train a forecaster, and score it beside plain counting.',
    'forecast train calls.csv --out runs/calls',
    'forecast train facts.csv --every 1d --out runs/facts',
    'forecast train icews14s --task entity --out runs/objects',
  )
    .argument(
      '<file>',
      'a log of events, a file of subject, relation, object and time, or a folder of splits',
    )
    .optionsGroup('Model:')
    .addOption(
      new Option(
        '--task <task>',
        'for facts: what to train longest and score (default: relation)',
      ).choices(['relation', 'entity']),
    )
    .option('--every <length>', "the length of a snapshot, or of a log's period, such as 1d")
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
  addReadingFlags(addResumeFlags(addTrainingFlags(command))).action(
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
    .option('--facts <newer>', 'newer facts or events to take into account, without training');
  return addReadingFlags(addMachineFlags(command));
}

function addPredict(parent: Command): void {
  const command = defineCommand(
    parent,
    'predict',
    'Forecast whichever of subject, relation and object is left out, with the past events behind each answer.',
    'forecast predict runs/calls --subject ann --ahead 7',
    'forecast predict runs/facts --subject China --object Japan',
    'forecast predict runs/facts --queries questions.csv --facts today.csv',
  )
    .option('--subject <name>', 'who acts')
    .option('--relation <name>', 'how')
    .option('--object <name>', 'on whom')
    .option('--queries <file>', 'a table of questions, with a subject, relation or object column')
    .option(
      '--ahead <n>',
      'the snapshots or periods that the forecast covers (default: 1)',
      wholeNumber(),
    )
    .option('--top <n>', 'the number of answers (default: 10)', wholeNumber());
  addModelFlags(command).action(
    (dir: string, flags: PredictOptions & CommonFlags & { queries?: string }) =>
      perform(flags, async (context) => {
        const { runPredict, runQueries } = await import('@driftgraph/runner');
        const { queries } = flags;
        const json = await (queries === undefined
          ? runPredict(dir, flags, context)
          : runQueries(dir, { ...flags, queries }, context));
        const forecasts = 'queries' in json ? json.queries : [json];
        const failed = forecasts.filter(({ error }) => error);
        const failure =
          failed.length > 0
            ? `${failed.length} of the queries got no answer. ${failed[0].error}`
            : undefined;
        return {
          json,
          text: [...forecasts.map(describeForecast), FORECAST_KEY].join('\n\n'),
          failure,
        };
      }),
  );
}

function addScore(parent: Command): void {
  const command = defineCommand(
    parent,
    'score',
    'Score how surprising each event of a file is, given all before it.',
    'forecast score runs/calls today.csv --out runs/today',
  );
  addOutputFlags(addModelFlags(command))
    .argument('<file>', 'events or facts, laid out as the first ones were')
    .action((dir: string, file: string, flags: SurpriseOptions & CommonFlags) =>
      perform(flags, async (context) => {
        const { runSurprise } = await import('@driftgraph/runner');
        const json = await runSurprise(dir, file, flags, context);
        return { json, text: describeSurprise(json, flags.out) };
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
    .description(
      'Forecast the next events of a log or a knowledge graph, and find the surprising ones.',
    );
  for (const add of [addTrain, addPredict, addScore, addExport]) add(forecast);
}
