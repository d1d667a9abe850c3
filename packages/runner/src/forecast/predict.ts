import { checkOptions, createPacer, InputError } from '@driftgraph/core';
import { readRecords } from '@driftgraph/datasets';
import type { NamedFact, Prediction, Question } from '@driftgraph/forecast';
import type { RunContext } from '../run-context.ts';
import {
  askOptions,
  type ForecasterOptions,
  MODEL_OPTIONS,
  openForecaster,
  type SavedForecaster,
  timeWriter,
} from './saved-forecaster.ts';

export interface PredictOptions extends Question, ForecasterOptions {}

/** Times are as the facts had them: numbers, or dates in ISO 8601. */
export interface Forecast extends Omit<Question, 'top'> {
  /** The time of the last known fact. */
  after: string | number;
  ahead: number;
  /** For a log of events: the end of the time that the forecast covers. Facts go by snapshots. */
  until?: string | number;
  predictions: (Omit<Prediction, 'support'> & {
    support: (Omit<NamedFact, 'time'> & { time: string | number })[];
  })[];
  /** Why a question of a file has no answers. */
  error?: string;
}

function frameOf(
  { model, layout }: SavedForecaster,
  question: Question,
): Omit<Forecast, 'predictions'> {
  const { subject, relation, object, ahead = 1 } = question;
  const writeTime = timeWriter(layout);
  const end = model.facts.times[model.facts.factCount - 1];
  const period = 'log' in model ? model.log?.period : undefined;
  return {
    subject,
    relation,
    object,
    after: writeTime(end),
    ahead,
    until: period && writeTime(end + ahead * period),
  };
}

async function ask(
  saved: SavedForecaster,
  options: PredictOptions,
  context: RunContext,
): Promise<Forecast> {
  const { model, layout } = saved;
  const writeTime = timeWriter(layout);
  const { subject, relation, object, top, ahead } = options;
  const question = { subject, relation, object, top, ahead };
  const answers = await model.predict(question, askOptions(model, options, context));
  const predictions = answers.map((prediction) => ({
    ...prediction,
    support: prediction.support.map((fact) => ({ ...fact, time: writeTime(fact.time) })),
  }));
  return { ...frameOf(saved, question), predictions };
}

async function checkPredictOptions(call: string, options: PredictOptions): Promise<void> {
  const { QUESTION_OPTIONS } = await import('@driftgraph/forecast/internal');
  checkOptions(call, options, { ...MODEL_OPTIONS, ...QUESTION_OPTIONS });
}

/** Asks the model in a run folder about the time after all known facts. */
export async function runPredict(
  path: string,
  options: PredictOptions = {},
  context: RunContext = {},
): Promise<Forecast> {
  await checkPredictOptions('runPredict', options);
  return ask(await openForecaster(path, options, context), options, context);
}

async function readQuestions(path: string, { encoding }: PredictOptions): Promise<Question[]> {
  const { header, rows } = await readRecords(path, { encoding });
  const { QUESTION_OPTIONS } = await import('@driftgraph/forecast/internal');
  const parts = header.map((given) => {
    const name = given.trim().toLowerCase();
    return Object.entries(QUESTION_OPTIONS).find(([part, others]) =>
      [part, others].flat().includes(name),
    )?.[0];
  });
  if (!parts.some((part) => part === 'subject' || part === 'relation' || part === 'object')) {
    throw new InputError(
      `${path} needs a header that names a subject, relation or object column. It starts with "${header.join(', ')}".`,
    );
  }
  return rows.map((cells) =>
    Object.fromEntries(
      parts.flatMap((part, column) => {
        const cell = cells[column];
        if (!part || cell === '' || cell === '?') return [];
        return [[part, part === 'top' || part === 'ahead' ? Number(cell) : cell]];
      }),
    ),
  );
}

/**
 * As `runPredict` for each row of the table `queries`, with the model opened once. An empty cell
 * is left open, unless the options fill it.
 */
export async function runQueries(
  path: string,
  { queries: file, ...options }: PredictOptions & { queries: string },
  context: RunContext = {},
): Promise<{ queries: Forecast[] }> {
  await checkPredictOptions('runQueries', options);
  const questions = await readQuestions(file, options);
  const saved = await openForecaster(path, options, context);
  const pace = createPacer(context);
  const queries: Forecast[] = [];
  for (const question of questions) {
    const asked = { ...options, ...question };
    const forecast = await ask(saved, asked, context).catch((error) => {
      if (!(error instanceof InputError)) throw error;
      return { ...frameOf(saved, { ...asked, ahead: 1 }), predictions: [], error: error.message };
    });
    await pace({ phase: 'queries', done: queries.push(forecast), total: questions.length });
  }
  return { queries };
}
