import { holdsFacts } from '@driftgraph/datasets';
import type { RunContext } from '../run-context.ts';
import type { ForecastOptions } from './options.ts';
import { type FactsSummary, trainOnFacts } from './train-facts.ts';
import { type LogSummary, trainOnLog } from './train-log.ts';

/** Only that of a log has `events`. */
export type ForecastSummary = FactsSummary | LogSummary;

const FOR_LOGS = ['directed', 'twoSided', 'lists', 'eventFeatures'] as const;

/**
 * Trains a forecaster on a log of events, a file of facts or a folder of splits, and writes it to
 * `out` if that is given.
 */
export async function runForecast(
  path: string,
  options: ForecastOptions = {},
  context: RunContext = {},
): Promise<ForecastSummary> {
  // Standard input cannot be read twice, so it holds facts unless the options say otherwise.
  const isLog =
    FOR_LOGS.some((name) => options[name] !== undefined) ||
    ((path !== '-' || options.columns !== undefined) && !(await holdsFacts(path, options)));
  return (isLog ? trainOnLog : trainOnFacts)(path, options, context);
}
