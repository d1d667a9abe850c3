import type { Sampling } from './ranker/sample-list.ts';
import type { Recipe } from './ranker/train-ranker.ts';

/** How a ranker is trained: on the queries of `events` events at most, which bounds time and memory. */
export interface Course extends Recipe {
  readonly events: number;
  readonly sampling: Sampling;
}

/** With one relation there are few tokens to learn, and telling rare partners apart matters more. */
export const FOR_EVENTS: Course = {
  events: 24_000,
  sampling: { shortlist: 32, head: 4, near: 3, far: 6 },
  widths: { query: 32, first: 32, second: 16 },
  epochs: 3,
  learningRate: 0.006,
  decay: 0.05,
  normalising: 0.2,
};

export const FOR_ENTITIES: Course = {
  events: 160_000,
  sampling: { shortlist: 64, head: 12, near: 8, far: 2 },
  widths: { query: 64, first: 48, second: 24 },
  epochs: 3,
  learningRate: 0.004,
  decay: 0.6,
  normalising: 0.02,
};

export const FOR_RELATIONS: Course = {
  ...FOR_ENTITIES,
  sampling: { shortlist: 64, head: 12, near: 8, far: 3 },
  widths: { query: 128, first: 64, second: 32 },
  decay: 0.25,
  normalising: 0,
};

/** For validation, and for answers: the whole shortlist. */
export const FULL_LIST: Sampling = { shortlist: 48, head: 48, near: 0, far: 8 };

export const FOR_HAZARDS: Recipe = {
  widths: { query: 24, first: 8, second: 4 },
  epochs: 6,
  learningRate: 0.004,
  decay: 0.3,
  normalising: 0,
};

/** A ranker that is not the model's task only serves its other questions, and gets less time. */
export const lighter = (course: Course): Course => ({ ...course, events: 20_000, epochs: 2 });
