import { quickselect } from 'd3-array';

/** Moves the `count` items of the greatest score to the front, and returns them. */
export function best(items: number[], count: number, score: (item: number) => number): number[] {
  if (items.length > count) {
    quickselect(items, count, 0, items.length - 1, (a, b) => score(Number(b)) - score(Number(a)));
  }
  return items.slice(0, count);
}

/** A few places that one step of a walk can lead to, with their chances. */
export interface Steps {
  readonly places: readonly number[];
  readonly chances: readonly number[];
}

const MOST_STEPS = 12;

/** The likeliest steps, when each of `items` is taken in proportion to its weight. */
export function likeliestSteps(items: number[], weight: (item: number) => number): Steps {
  const total = items.reduce((sum, item) => sum + weight(item), 0);
  const places = best(items, MOST_STEPS, weight);
  return { places, chances: places.map((place) => weight(place) / total) };
}

/** Remembers the steps from each of `count` places, until it is cleared. */
export class StepCache {
  readonly #known: (Steps | undefined)[];
  readonly #find: (place: number) => Steps;

  constructor(count: number, find: (place: number) => Steps) {
    this.#known = new Array(count).fill(undefined);
    this.#find = find;
  }

  from(place: number): Steps {
    this.#known[place] ??= this.#find(place);
    return this.#known[place];
  }

  clear(): void {
    this.#known.fill(undefined);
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
  take(first: Steps, onward: StepCache): void {
    const { chances, reached } = this;
    for (const entity of reached) chances[entity] = 0;
    reached.length = 0;
    first.places.forEach((place, taken) => {
      const second = onward.from(place);
      for (let step = 0; step < second.places.length; step++) {
        const entity = second.places[step];
        if (chances[entity] === 0) reached.push(entity);
        chances[entity] += first.chances[taken] * second.chances[step];
      }
    });
  }
}
