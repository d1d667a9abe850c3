import { Random } from '@driftgraph/core';
import type { Describer } from '../features/describer.ts';
import { EntityDescriber } from '../features/entity-describer.ts';
import { RelationDescriber } from '../features/relation-describer.ts';
import type { History } from '../history/history.ts';
import { type Query, queriesAt, type Task } from '../queries.ts';
import type { Timeline } from '../timeline.ts';
import { Lists, type Shape } from './lists.ts';
import { type Sampling, sampleList } from './sample-list.ts';

export const createDescriber = (task: Task, history: History): Describer =>
  task === 'relation' ? new RelationDescriber(history) : new EntityDescriber(history);

/** Which of a period's queries are taken. */
export interface Draw {
  readonly task: Task;
  /** The steps `from` to `to` − 1. */
  readonly from: number;
  readonly to: number;
  /** The queries of about this many events at most. */
  readonly most: number;
  /** 2 leaves out the inverse events. */
  readonly stride?: number;
}

/** The queries of one step share much of their work, so many are drawn from each of a few steps. */
const EVENTS_PER_STEP = 768;

/** Returns a function that draws a step's queries. Later steps, being more like the future, give more. */
export function queryDrawer(
  timeline: Timeline,
  draw: Draw,
  random: Random,
): (step: number) => Query[] {
  const { task, from, to, most, stride = 1 } = draw;
  const { offsets } = timeline;
  const events = offsets[to] - offsets[from];
  const share = Math.min((most * stride) / events, 1);
  let due = random.next();
  return (step) => {
    if (step < from || step >= to) return [];
    const position = (offsets[step] + offsets[step + 1] - 2 * offsets[from]) / events - 1;
    const chance = share + position * Math.min(share, 1 - share);
    const ofQuery = Math.min(
      Math.max(chance, EVENTS_PER_STEP / (offsets[step + 1] - offsets[step])),
      1,
    );
    due += chance / ofQuery;
    if (due < 1) return [];
    due--;
    return queriesAt(timeline, step, task, stride).filter(() => random.next() < ofQuery);
  };
}

/** Small batches give a small log enough steps, and large ones are quicker. */
const BATCHES = { wanted: 150, leastQueries: 8, mostQueries: 96 };

/** Gathers a period's examples as a history passes through it, dealt at random into batches. */
export class ExampleSet {
  readonly shape: Shape;
  readonly #timeline: Timeline;
  readonly #describer: Describer;
  readonly #sampling: Sampling;
  readonly #random: Random;
  readonly #queriesAt: (step: number) => Query[];
  readonly #batches: Lists[];

  constructor(
    timeline: Timeline,
    describer: Describer,
    draw: Draw,
    sampling: Sampling,
    seed: number,
  ) {
    const { offsets } = timeline;
    const count = Math.min((offsets[draw.to] - offsets[draw.from]) / (draw.stride ?? 1), draw.most);
    const size = Math.min(
      Math.max(count / BATCHES.wanted, BATCHES.leastQueries),
      BATCHES.mostQueries,
    );
    const room = Math.ceil(size * (sampling.head + sampling.near + sampling.far));
    this.shape = describer.shape;
    this.#timeline = timeline;
    this.#describer = describer;
    this.#sampling = sampling;
    this.#random = new Random(seed);
    this.#queriesAt = queryDrawer(timeline, draw, this.#random);
    this.#batches = Array.from(
      { length: Math.ceil(count / size) },
      () => new Lists(this.shape, room),
    );
  }

  get batches(): Lists[] {
    return this.#batches.filter(({ queries }) => queries.count > 0);
  }

  /** The describer's history must not have reached `step`. */
  gather(step: number): void {
    for (const { subject, given, answers } of this.#queriesAt(step)) {
      const lists = this.#batches[this.#random.below(this.#batches.length)];
      this.#describer.open(subject, given, this.#timeline.times[step]);
      sampleList(this.#describer, lists, this.#sampling, this.#random, answers);
    }
  }
}
