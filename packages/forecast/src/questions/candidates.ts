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

/** How many roles have their objects ranked, unless more answers are wanted. */
const ROLES = 16;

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

/** The roles that the pattern's next event may have, likeliest first. A given object leads inversely. */
export function likeliestRoles(
  { history, activity, undirected }: Predictor,
  pattern: Pattern,
): Role[] {
  const { relationCount, chiefs, survey } = history;
  const forward =
    pattern.relation === undefined ? [...Array(relationCount).keys()] : [pattern.relation];
  const known = pattern.subject ?? pattern.object;
  const roles: Role[] = [];
  let total = 0;
  if (known === undefined) {
    for (const relation of forward) {
      total += activity.ofRelation(relation);
      for (let at = chiefs.subjects.open(relation); at < chiefs.subjects.end; at++) {
        const subject = chiefs.subjects.items[at];
        roles.push({ subject, relation, share: activity.of(subject, relation) });
      }
    }
  } else {
    const inverse = forward.map((relation) => relation + relationCount);
    let directed = pattern.subject === undefined ? inverse : forward;
    if (undirected && survey.twoSided) directed = history.canBeObject(known, 0) ? inverse : forward;
    else if (undirected) directed = [...forward, ...inverse];
    for (const relation of directed) {
      roles.push({ subject: known, relation, share: activity.of(known, relation) });
      total += roles[roles.length - 1].share;
    }
  }
  return roles
    .map((role) => ({ ...role, share: role.share / total }))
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
    const total = forward.reduce((sum, at) => sum + probabilities[at], 0);
    for (const at of forward)
      add({ subject, relation: candidates[at], object }, probabilities[at] / total);
  } else {
    const roles = likeliestRoles(predictor, pattern).slice(0, Math.max(ROLES, count));
    const [subjects, givens] = [
      roles.map((role) => role.subject),
      roles.map((role) => role.relation),
    ];
    rank('entity', subjects, givens, count).forEach(({ candidates, probabilities }, row) => {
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
