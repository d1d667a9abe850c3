import type { Links } from '../encoder/window.ts';
import { LinkList } from './link-list.ts';

/** A word in fewer training entities' names would only let the model learn those by heart. */
const LEAST_BEARERS = 3;

const wordsOf = (name: string) => [...new Set(name.toLowerCase().match(/[\p{L}\p{M}]{2,}/gu))];

/**
 * The words that several entities' names share, such as "police" in `Police_(Chile)`. They are all
 * that is known of an entity before its first event. A saved model's weights depend on their order.
 */
export class NameWords {
  /** For each word: the entities that bear it, and its inverse document frequency in training. */
  readonly bearers: number[][];
  readonly rarities: number[];
  readonly #words: number[][];
  readonly #links = new LinkList();

  /** Only entities with a training event, as `degrees` has them, shape the vocabulary. */
  constructor(names: readonly string[], degrees: Int32Array) {
    const spelt = names.map(wordsOf);
    const trained = spelt.filter((_, entity) => degrees[entity] > 0);
    const counts = new Map<string, number>();
    for (const word of trained.flat()) counts.set(word, (counts.get(word) ?? 0) + 1);
    const vocabulary = [...counts].filter(([, count]) => count >= LEAST_BEARERS);
    const numbers = new Map(vocabulary.map(([word], number) => [word, number]));
    this.rarities = vocabulary.map(([, count]) => Math.log(1 + trained.length / count));
    this.bearers = vocabulary.map(() => []);
    this.#words = spelt.map((words) => words.flatMap((word) => numbers.get(word) ?? []));
    this.#words.forEach((words, entity) => {
      for (const word of words) this.bearers[word].push(entity);
    });
  }

  /** The rows of a table with one for each word. A table cannot be empty. */
  get tableRows(): number {
    return Math.max(this.bearers.length, 1);
  }

  of(entity: number): readonly number[] {
    return this.#words[entity];
  }

  /** The summed rarity of the words in both names. */
  overlap(entity: number, other: number): number {
    let sum = 0;
    for (const word of this.#words[entity]) {
      if (this.#words[other].includes(word)) sum += this.rarities[word];
    }
    return sum;
  }

  /** From words to the positions of the entities that bear them. An entity of −1 has none. */
  links(entities: ArrayLike<number>): Links {
    for (let row = 0; row < entities.length; row++) {
      if (entities[row] < 0) continue;
      const words = this.#words[entities[row]];
      for (const word of words) this.#links.add(word, row, words.length ** -0.5);
    }
    return this.#links.take();
  }
}
