import { quickselect } from 'd3-array';

/** Moves the `count` items of the greatest score to the front, and returns them. */
export function best(items: number[], count: number, score: (item: number) => number): number[] {
  if (items.length > count) {
    quickselect(items, count, 0, items.length - 1, (a, b) => score(Number(b)) - score(Number(a)));
  }
  return items.slice(0, count);
}

/** A few places that one step of a walk can lead to, with their chances. */
export type Steps = readonly { readonly to: number; readonly chance: number }[];

const MOST_STEPS = 12;

/** The likeliest steps, when each of `items` is taken in proportion to its weight. */
export function likeliestSteps(items: number[], weight: (item: number) => number): Steps {
  const total = items.reduce((sum, item) => sum + weight(item), 0);
  return best(items, MOST_STEPS, weight).map((to) => ({ to, chance: weight(to) / total }));
}

/** Remembers the steps from each place, until it is cleared. */
export class StepCache extends Map<number, Steps> {
  from(place: number, find: () => Steps): Steps {
    const steps = this.get(place) ?? find();
    this.set(place, steps);
    return steps;
  }
}

/** The chances of reaching entities in two steps. */
export class Walk {
  readonly chances: Float64Array;
  readonly reached: number[] = [];

  constructor(entityCount: number) {
    this.chances = new Float64Array(entityCount);
  }

  /** Starts again with these first steps. */
  take(firstSteps: Steps, stepsFrom: (place: number) => Steps): void {
    const { chances, reached } = this;
    for (const entity of reached) chances[entity] = 0;
    reached.length = 0;
    for (const first of firstSteps) {
      for (const { to, chance } of stepsFrom(first.to)) {
        if (chances[to] === 0) reached.push(to);
        chances[to] += first.chance * chance;
      }
    }
  }
}
