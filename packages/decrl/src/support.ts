import type { Facts } from '@driftgraph/temporal-graph';
import type { Task } from './settings.ts';

export interface NamedFact {
  readonly subject: string;
  readonly relation: string;
  readonly object: string;
  readonly time: number;
}

export interface Support {
  /** At how many times the forecast fact itself has happened. */
  readonly occurrences: number;
  /** A few past facts: the forecast fact itself first, then related ones, each kind latest first. */
  readonly support: NamedFact[];
}

const MOST_SHOWN = 3;
const KINDS = 3;

/** The past facts behind each of some answers to one query. */
export function findSupport(
  facts: Facts,
  task: Task,
  query: { subject: number; given: number },
  answers: readonly number[],
): Support[] {
  const { subjects, relations, objects, times, entityNames, relationNames } = facts;
  const { subject, given } = query;
  const found = answers.map(() => ({
    occurrences: 0,
    byKind: Array.from({ length: KINDS }, (): number[] => []),
  }));
  const byAnswer = new Map(answers.map((answer, place) => [answer, found[place]]));
  const note = (answer: number, kind: number, fact: number) => {
    const entry = byAnswer.get(answer);
    if (entry && kind === 0) entry.occurrences++;
    if (entry && entry.byKind[kind].length < MOST_SHOWN) entry.byKind[kind].push(fact);
  };
  for (let fact = facts.factCount - 1; fact >= 0; fact--) {
    const [s, r, o] = [subjects[fact], relations[fact], objects[fact]];
    const next = fact + 1;
    const sameEnds = s === subjects[next] && o === objects[next];
    if (sameEnds && r === relations[next] && times[fact] === times[next]) continue;
    if (task === 'relation') {
      if (s === subject && o === given) note(r, 0, fact);
      else if (s === given && o === subject) note(r, 1, fact);
      else if (s === subject || o === given) note(r, 2, fact);
    } else if (s === subject) note(o, r === given ? 0 : 1, fact);
    else if (o === subject) note(s, 1, fact);
    else if (r === given) note(o, 2, fact);
  }
  const spell = (fact: number): NamedFact => ({
    subject: entityNames[subjects[fact]],
    relation: relationNames[relations[fact]],
    object: entityNames[objects[fact]],
    time: times[fact],
  });
  return found.map(({ occurrences, byKind }) => ({
    occurrences,
    support: byKind.flat().slice(0, MOST_SHOWN).map(spell),
  }));
}
