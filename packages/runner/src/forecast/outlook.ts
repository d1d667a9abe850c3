import type { Clock, Forecast } from '@driftgraph/report';
import { range, sort } from 'd3-array';
import { type AnyForecaster, askOptions, type ForecasterOptions } from './saved-forecaster.ts';

const LISTED = 50;
const ANSWERS_EACH = 5;
/** Each subject costs one question, so their number grows with the run: one for so many facts. */
const FACTS_PER_SUBJECT = 400;
const SUBJECTS = { least: 20, most: 1000 };
const MOST_RECENT = 2000;

function busiestSubjects({ facts, ...model }: AnyForecaster): string[] {
  const counts = new Int32Array(facts.entityCount);
  for (const subject of facts.subjects) counts[subject]++;
  if ('log' in model && model.log?.directed === false) {
    for (const object of facts.objects) counts[object]++;
  }
  const wanted = Math.max(SUBJECTS.least, facts.factCount / FACTS_PER_SUBJECT);
  return sort(range(counts.length), (entity) => -counts[entity])
    .slice(0, Math.min(SUBJECTS.most, wanted))
    .map((entity) => facts.entityNames[entity]);
}

/** What a model expects next, and what surprised it among its last `latest` facts. */
export async function outlookOf(
  model: AnyForecaster,
  latest: number,
  clock: Clock,
  options: ForecasterOptions,
): Promise<Forecast> {
  const asking = askOptions(model, options, {});
  const { facts } = model;
  const bySubject: Forecast['bySubject'][number][] = [];
  for (const subject of busiestSubjects(model)) {
    bySubject.push([subject, await model.predict({ subject, top: ANSWERS_EACH }, asking)]);
  }
  const recent = facts.slice(facts.factCount - Math.min(latest, MOST_RECENT));
  const bits = await model.surprise(recent, asking);
  const after = facts.times[facts.factCount - 1];
  const period = 'log' in model ? model.log?.period : undefined;
  return {
    ...clock,
    after,
    until: period && after + period,
    likeliest: await model.predict({ top: LISTED }, asking),
    bySubject,
    entityCount: facts.entityCount,
    recentCount: recent.factCount,
    surprising: sort(range(bits.length), (row) => -bits[row])
      .slice(0, LISTED)
      .map((row) => ({
        subject: recent.entityNames[recent.subjects[row]],
        relation: recent.relationNames[recent.relations[row]] || undefined,
        object: recent.entityNames[recent.objects[row]],
        time: recent.times[row],
        surprise: Math.round(1000 * bits[row]) / 1000,
      })),
  };
}
