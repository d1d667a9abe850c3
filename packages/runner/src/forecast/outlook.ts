import type { Question } from '@driftgraph/forecast';
import type { Clock, Forecast } from '@driftgraph/report';
import type { Facts } from '@driftgraph/temporal-graph';

import { type AnyForecaster, askOptions, type ForecasterOptions } from './saved-forecaster.ts';

const LISTED = 50;
const ANSWERS_EACH = 5;
/** Each subject costs one question, so their number grows with the run: one for so many facts. */
const FACTS_PER_SUBJECT = 400;
const SUBJECTS = { least: 20, most: 1000 };
const HALF_LIVES = 20;
const MOST_RECENT = 2000;

const greatestFirst = (values: Float64Array) =>
  [...values.keys()].sort((a, b) => values[b] - values[a]);

/** An event counts for more the later it is, as those who have fallen silent have little to come. */
function busiestSubjects(facts: Facts, undirected: boolean): string[] {
  const counts = new Float64Array(facts.entityCount);
  for (const ends of undirected ? [facts.subjects, facts.objects] : [facts.subjects]) {
    ends.forEach((entity, fact) => {
      counts[entity] += 2 ** ((HALF_LIVES * fact) / facts.factCount);
    });
  }
  const wanted = Math.max(SUBJECTS.least, facts.factCount / FACTS_PER_SUBJECT);
  return greatestFirst(counts)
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
  const log = 'log' in model ? model.log : undefined;
  const undirected = log?.directed === false;
  const likeliest = async (question: Question) =>
    (await model.predict(question, asking)).sort((a, b) => b.chance - a.chance);
  const bySubject: Forecast['bySubject'][number][] = [];
  for (const subject of busiestSubjects(facts, undirected)) {
    bySubject.push([subject, await likeliest({ subject, top: ANSWERS_EACH })]);
  }
  const recent = facts.slice(facts.factCount - Math.min(latest, MOST_RECENT));
  const bits = await model.surprise(recent, asking);
  const after = facts.times[facts.factCount - 1];

  return {
    ...clock,
    after,
    until: log && after + log.period,
    undirected,
    likeliest: await likeliest({ top: LISTED }),
    bySubject,
    entityCount: facts.entityCount,
    recentCount: recent.factCount,
    surprising: greatestFirst(bits)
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
