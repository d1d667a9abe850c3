import { createPacer, type RunOptions } from '@driftgraph/core';
import {
  type FactColumns,
  factsFromColumns,
  IdDictionary,
  joinFacts,
} from '@driftgraph/temporal-graph';
import { bisectLeft } from 'd3-array';
import { withKnownRelations } from '../newer-facts.ts';
import type { Parts } from '../parts.ts';
import { Predictor } from '../predictor.ts';
import { buildTimeline, snapshotStart } from '../timeline.ts';

/**
 * For each of some events, in their order: −log₂ of the chance that an event at its time is this
 * one, given the model's events and these before that time. An unknown relation gets NaN.
 */
export async function findSurprise(
  parts: Parts,
  events: FactColumns,
  run: RunOptions,
): Promise<Float64Array> {
  const { every, log } = parts;
  const facts = withKnownRelations(parts.facts, joinFacts(parts.facts, factsFromColumns(events)));
  const timeline = buildTimeline(facts, every);
  const numbersOf = (names: readonly string[], known: readonly string[]) => {
    const dictionary = new IdDictionary(known);
    return names.map((name) => dictionary.indexOf(name));
  };
  const entityOf = numbersOf(events.entityNames, facts.entityNames);
  const relationOf = numbersOf(events.relationNames, facts.relationNames);
  const order = Int32Array.from(events.times, (_, row) => row).sort(
    (a, b) => events.times[a] - events.times[b],
  );

  const predictor = new Predictor(timeline, parts, log?.directed === false);
  const chances = new Float64Array(order.length);
  const pace = createPacer(run);
  using scoring = predictor.scoring('entity');
  for (const [done, row] of order.entries()) {
    const time = snapshotStart(events.times[row], every);
    const triple = {
      subject: entityOf[events.subjects[row]],
      relation: relationOf[events.relations[row]],
      object: entityOf[events.objects[row]],
    };
    const add = (_: number, chance: number) => {
      chances[row] += chance;
    };
    if (triple.relation < 0) chances[row] = NaN;
    else
      predictor.moveTo(bisectLeft(timeline.times, time)).weigh(scoring, [triple], time, add, true);
    await pace({ phase: 'surprise', done: done + 1, total: order.length });
  }
  scoring.finish();
  return chances.map((chance) => Math.max(-Math.log2(chance), 0));
}
