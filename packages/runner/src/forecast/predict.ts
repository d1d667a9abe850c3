import type { NamedFact, Prediction, Question } from '@driftgraph/decrl';
import type { RunContext } from '../run-context.ts';
import { type ForecasterOptions, openForecaster, timeWriter } from './saved-forecaster.ts';

export interface PredictOptions extends Question, ForecasterOptions {}

/** Times are as the facts had them: numbers, or dates in ISO 8601. */
export interface Forecast extends Omit<Question, 'top'> {
  /** The time of the last known fact. */
  after: string | number;
  predictions: (Omit<Prediction, 'support'> & {
    support: (Omit<NamedFact, 'time'> & { time: string | number })[];
  })[];
}

/** Asks the model in a run folder about the snapshot after all known facts. */
export async function runPredict(
  path: string,
  options: PredictOptions,
  context: RunContext = {},
): Promise<Forecast> {
  const { model, layout } = await openForecaster(path, options, context);
  const writeTime = timeWriter(layout);
  const { subject, object, relation } = options;
  const predictions = (await model.predict(options, options)).map((prediction) => ({
    ...prediction,
    support: prediction.support.map((fact) => ({ ...fact, time: writeTime(fact.time) })),
  }));
  const after = writeTime(model.facts.times[model.facts.factCount - 1]);
  return { subject, object, relation, after, predictions };
}
