import type { Task } from './settings.ts';
import type { Timeline } from './timeline.ts';

/** Distinct queries, to be answered from the snapshots before `snapshot`. */
export interface Queries {
  readonly snapshot: number;
  readonly subjects: Int32Array;
  /** Objects in the relation task, which holds each pair both ways; otherwise directed relations. */
  readonly givens: Int32Array;
}

/** Queries with their answers: one for each event, in the order of the queries. */
export interface Batch extends Queries {
  readonly events: Int32Array;
  readonly rows: Int32Array;
  readonly answers: Int32Array;
}

/** In the relation task, the row of each query's (o, ?, s). */
export function mirrorsOf({ subjects, givens }: Queries): Int32Array {
  const keyOf = (subject: number, object: number) => subject * 2 ** 26 + object;
  const rows = new Map(Array.from(subjects, (subject, row) => [keyOf(subject, givens[row]), row]));
  return givens.map((object, row) => rows.get(keyOf(object, subjects[row])) as number);
}

/** A snapshot's queries, dealt evenly into batches of about `size` at most. */
export function batchesAt(timeline: Timeline, snapshot: number, task: Task, size: number): Batch[] {
  const { graph, relations, offsets } = timeline;
  const { sources, targets } = graph;
  const [givens, answers] = task === 'relation' ? [targets, relations] : [relations, targets];
  const compareGroups = (a: number, b: number) =>
    task === 'relation'
      ? Math.min(sources[a], targets[a]) - Math.min(sources[b], targets[b]) ||
        Math.max(sources[a], targets[a]) - Math.max(sources[b], targets[b])
      : relations[a] - relations[b] || sources[a] - sources[b];
  const compare = (a: number, b: number) => compareGroups(a, b) || sources[a] - sources[b];
  const opens = (order: typeof compare, events: Int32Array, at: number) =>
    at === 0 || order(events[at - 1], events[at]) !== 0;

  const sorted = new Int32Array(offsets[snapshot + 1] - offsets[snapshot])
    .map((_, index) => offsets[snapshot] + index)
    .sort(compare);
  const queryCount = sorted.filter((_, at) => opens(compare, sorted, at)).length;
  const hands = Array.from({ length: Math.ceil(queryCount / size) }, (): number[] => []);
  let group = -1;
  sorted.forEach((event, at) => {
    if (opens(compareGroups, sorted, at)) group++;
    hands[group % hands.length].push(event);
  });
  return hands.map((hand) => {
    const events = Int32Array.from(hand);
    const firsts: number[] = [];
    const rows = events.map((event, at) => {
      if (opens(compare, events, at)) firsts.push(event);
      return firsts.length - 1;
    });
    return {
      snapshot,
      subjects: Int32Array.from(firsts, (event) => sources[event]),
      givens: Int32Array.from(firsts, (event) => givens[event]),
      events,
      rows,
      answers: events.map((event) => answers[event]),
    };
  });
}
