import { range, sum } from 'd3-array';
import { SCALES } from '../history/forgetting.ts';
import { createCounts } from '../history/tally.ts';
import type { Predictor, Ranking, Refine, Triple } from '../predictor.ts';
import type { Task } from '../queries.ts';

/** What a question fixes. */
export type Pattern = Partial<Triple>;

export interface Candidate extends Triple {
  /** Given that an event of the pattern happens. */
  probability: number;
}

/** A directed relation and its subject, with their share of the pattern's events. */
interface Role {
  readonly subject: number;
  readonly relation: number;
  readonly share: number;
}

/** How many roles have their objects ranked: as many as answers are wanted, within these bounds. */
const ROLES = { least: 16, most: 256 };
/** With no entity given, about this many of the latest roles are looked at. */
const ROLES_READ = 1024;

/** The fact that a directed relation stands for. An undirected pair has one spelling. */
export function asTriple(
  predictor: Predictor,
  subject: number,
  relation: number,
  object: number,
): Triple {
  const { history, undirected } = predictor;
  const inverted =
    undirected && !history.survey.twoSided ? subject > object : relation >= history.relationCount;
  const forward = relation % history.relationCount;
  return inverted
    ? { subject: object, relation: forward, object: subject }
    : { subject, relation: forward, object };
}

/** The latest roles of some relations. Those that are busy in the long run lead too, beside the likeliest. */
function busiestRoles({ history, activity }: Predictor, relations: readonly number[]): Role[] {
  const { rolesOfRelation: lists, roles, tallies, step } = history;
  const [counts, slow] = [createCounts(), SCALES - 2];
  const all = tallies.all.read(0, step, counts)[slow];
  const total = sum(relations, (relation) => activity.ofRelation(relation));
  const found: (Role & { merit: number })[] = [];
  for (const relation of relations) {
    let left = ROLES.least + (ROLES_READ * activity.ofRelation(relation)) / total;
    for (let role = lists.first(relation); role >= 0 && left > 0; role = lists.next(role), left--) {
      const subject = roles.left(role);
      const chance = activity.of(subject, relation);
      const merit =
        Math.sqrt(chance) + 2 * Math.sqrt(tallies.roles.read(role, step, counts)[slow] / all);
      found.push({ subject, relation, share: chance / total, merit });
    }
  }
  return found.sort((a, b) => b.merit - a.merit);
}

/** The roles that the pattern's events may have, best first. A given object leads inversely. */
export function likeliestRoles(predictor: Predictor, pattern: Pattern): Role[] {
  const { history, activity, undirected } = predictor;
  const { relationCount, survey } = history;
  const forward = pattern.relation === undefined ? range(relationCount) : [pattern.relation];
  const subject = pattern.subject ?? pattern.object;
  if (subject === undefined) return busiestRoles(predictor, forward);
  const inverse = forward.map((relation) => relation + relationCount);
  let directed = pattern.subject === undefined ? inverse : forward;
  if (undirected && survey.twoSided) directed = history.canBeObject(subject, 0) ? inverse : forward;
  else if (undirected) directed = [...forward, ...inverse];
  const chances = directed.map((relation) => activity.of(subject, relation));
  const total = sum(chances);
  return directed
    .map((relation, at) => ({ subject, relation, share: chances[at] / total }))
    .sort((a, b) => b.share - a.share);
}

/** The likeliest events of a pattern, best first: `count` or more, if there are so many. */
export function findCandidates(
  predictor: Predictor,
  pattern: Pattern,
  count: number,
  refiners: Partial<Record<Task, Refine>>,
): Candidate[] {
  const { subject, relation, object } = pattern;
  const { relationCount, step, hasLoops } = predictor.history;
  const rank = (task: Task, subjects: number[], givens: number[], length: number): Ranking[] => {
    const queries = {
      snapshot: step,
      subjects: Int32Array.from(subjects),
      givens: Int32Array.from(givens),
    };
    const rankings = predictor.rank(task, queries, { length });
    return refiners[task]?.(queries, rankings) ?? rankings;
  };
  const found = new Map<string, Candidate>();
  const add = (triple: Triple, probability: number) => {
    const key = `${triple.subject} ${triple.relation} ${triple.object}`;
    found.set(key, { ...triple, probability: probability + (found.get(key)?.probability ?? 0) });
  };

  if (subject !== undefined && object !== undefined) {
    if (relation !== undefined || relationCount === 1) {
      return [{ subject, relation: relation ?? 0, object, probability: 1 }];
    }
    const [{ candidates, probabilities }] = rank(
      'relation',
      [subject],
      [object],
      2 * relationCount,
    );
    const forward = [...candidates.keys()].filter((at) => candidates[at] < relationCount);
    const total = sum(forward, (at) => probabilities[at]);
    for (const at of forward)
      add({ subject, relation: candidates[at], object }, probabilities[at] / total);
  } else {
    const roles = likeliestRoles(predictor, pattern).slice(
      0,
      Math.min(Math.max(count, ROLES.least), ROLES.most),
    );
    const [subjects, givens] = [
      roles.map((role) => role.subject),
      roles.map((role) => role.relation),
    ];
    rank(
      'entity',
      subjects,
      givens,
      Math.ceil(count * Math.min(ROLES.least / roles.length, 1)),
    ).forEach(({ candidates, probabilities }, row) => {
      const role = roles[row];
      const self = hasLoops ? -1 : candidates.indexOf(role.subject);
      const scale = role.share / (1 - (probabilities[self] ?? 0));
      candidates.forEach((answer, at) => {
        if (at !== self)
          add(asTriple(predictor, role.subject, role.relation, answer), scale * probabilities[at]);
      });
    });
  }
  return [...found.values()].sort((a, b) => b.probability - a.probability);
}
