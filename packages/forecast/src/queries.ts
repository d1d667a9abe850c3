import type { Timeline } from './timeline.ts';

export const TASKS = ['relation', 'entity'] as const;
/** `relation` answers (subject, ?, object), and `entity` answers (subject, relation, ?). */
export type Task = (typeof TASKS)[number];

/** A query of some step, with the events that answer it. */
export interface Query {
  readonly subject: number;
  /** The object in the relation task, and otherwise the directed relation. */
  readonly given: number;
  readonly events: number[];
  readonly answers: number[];
}

/** A step's different queries. A `stride` of 2 leaves out those of the inverse events. */
export function queriesAt(timeline: Timeline, step: number, task: Task, stride = 1): Query[] {
  const { graph, relations, offsets } = timeline;
  const [givens, answers] =
    task === 'relation' ? [graph.targets, relations] : [relations, graph.targets];
  const queries = new Map<number, Query>();
  for (let event = offsets[step]; event < offsets[step + 1]; event += stride) {
    const [subject, given] = [graph.sources[event], givens[event]];
    const key = given * graph.nodeCount + subject;
    const query = queries.get(key) ?? { subject, given, events: [], answers: [] };
    if (query.events.push(event) === 1) queries.set(key, query);
    query.answers.push(answers[event]);
  }
  return [...queries.values()];
}

/** Distinct queries, to be answered from the snapshots before `snapshot`. */
export interface Queries {
  readonly snapshot: number;
  readonly subjects: Int32Array;
  readonly givens: Int32Array;
}

/** Queries with their answers: one for each event, in the order of the queries. */
export interface Batch extends Queries {
  readonly events: Int32Array;
  readonly rows: Int32Array;
  readonly answers: Int32Array;
}

export function batchOf(snapshot: number, queries: readonly Query[]): Batch {
  return {
    snapshot,
    subjects: Int32Array.from(queries, ({ subject }) => subject),
    givens: Int32Array.from(queries, ({ given }) => given),
    events: Int32Array.from(queries.flatMap(({ events }) => events)),
    rows: Int32Array.from(queries.flatMap(({ events }, row) => events.map(() => row))),
    answers: Int32Array.from(queries.flatMap(({ answers }) => answers)),
  };
}

/** A snapshot's queries, in order of what is given, dealt evenly into batches of `size` at most. */
export function batchesAt(timeline: Timeline, snapshot: number, task: Task, size: number): Batch[] {
  const queries = queriesAt(timeline, snapshot, task).sort((a, b) => a.given - b.given);
  const count = Math.ceil(queries.length / size);
  return Array.from({ length: count }, (_, hand) =>
    batchOf(
      snapshot,
      queries.filter((_, at) => at % count === hand),
    ),
  );
}
