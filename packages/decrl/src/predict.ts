import { checkInteger, InputError } from '@driftgraph/core';
import type { Facts } from '@driftgraph/temporal-graph';
import type { Scorer } from './head.ts';
import { findName } from './names.ts';
import type { Queries } from './queries.ts';
import type { Task } from './settings.ts';
import { findSupport, type Support } from './support.ts';

/** A relation model takes an `object`, and an entity model a `relation`. */
export interface Question {
  subject: string;
  object?: string;
  relation?: string;
  /** Default 10. */
  top?: number;
}

export interface Prediction extends Support {
  readonly name: string;
  /** Given that such an event happens: over all candidates, these sum to 1. */
  readonly probability: number;
}

function findGiven(facts: Facts, task: Task, { object, relation }: Question): number {
  if (task === 'relation') {
    if (object !== undefined && relation === undefined) {
      return findName(facts.entityNames, object, 'entity');
    }
    throw new InputError(
      'This model forecasts relations: give a subject and an object. To forecast the object of a relation, train with the entity task.',
    );
  }
  if (relation !== undefined && object === undefined) {
    return findName(facts.relationNames, relation, 'relation');
  }
  throw new InputError(
    'This model forecasts entities: give a subject and a relation. To forecast the relation of a pair, train with the relation task.',
  );
}

/** The likeliest answers at `snapshot`, best first. */
export function answer(
  facts: Facts,
  task: Task,
  snapshot: number,
  score: (queries: Queries) => Scorer,
  question: Question,
): Prediction[] {
  const top = checkInteger('top', question.top ?? 10);
  const subject = findName(facts.entityNames, question.subject, 'entity');
  const given = findGiven(facts, task, question);
  const rows = task === 'relation' && subject !== given ? 2 : 1;
  const subjects = Int32Array.of(subject, given).subarray(0, rows);
  const givens = Int32Array.of(given, subject).subarray(0, rows);
  const names = task === 'relation' ? facts.relationNames : facts.entityNames;
  const scores = score({ snapshot, subjects, givens })(0).subarray(0, names.length);
  const total = scores.reduce((sum, value) => sum + value, 0);
  const best = [...scores.keys()].sort((a, b) => scores[b] - scores[a]).slice(0, top);
  return findSupport(facts, task, { subject, given }, best).map((support, place) => ({
    name: names[best[place]],
    probability: scores[best[place]] / total,
    ...support,
  }));
}
