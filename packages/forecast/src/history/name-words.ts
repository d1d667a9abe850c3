import type { TemporalGraph } from '@driftgraph/temporal-graph';
import { greatest } from 'd3-array';

/** A word in fewer names would only let the ranker overfit those. */
const LEAST_BEARERS = 3;
const MOST_WORDS = 4096;

const wordsOf = (name: string) => [...new Set(name.toLowerCase().match(/[\p{L}\p{M}]{2,}/gu))];

/** The words that several names share, such as "police" in `Police_(Chile)`. */
export interface Vocabulary {
  readonly words: readonly string[];
  /** Each word's inverse document frequency. */
  readonly rarities: readonly number[];
}

/**
 * For each word, the share of its bearers' events that are with another of its bearers. It is high
 * for a place or a firm, and low for a kind such as "police".
 */
export function findCohesions(
  { offsets, words, rarities }: NameWords,
  { sources, targets }: TemporalGraph,
): number[] {
  const [within, all] = [0, 1].map(() => new Float64Array(rarities.length));
  sources.forEach((source, event) => {
    for (let own = offsets[source]; own < offsets[source + 1]; own++) {
      all[words[own]]++;
      for (let at = offsets[targets[event]]; at < offsets[targets[event] + 1]; at++) {
        if (words[at] === words[own]) within[words[own]]++;
      }
    }
  });
  // A common word is shared by chance.
  return rarities.map((rarity, word) => ((within[word] + 0.1) / (all[word] + 10)) * rarity ** 2);
}

export function findVocabulary(names: readonly string[]): Vocabulary {
  const counts = new Map<string, number>();
  for (const name of names) {
    for (const word of wordsOf(name)) counts.set(word, (counts.get(word) ?? 0) + 1);
  }
  const common = [...counts]
    .filter(([, count]) => count >= LEAST_BEARERS)
    .sort(([, a], [, b]) => b - a)
    .slice(0, MOST_WORDS);
  return {
    words: common.map(([word]) => word),
    rarities: common.map(([, count]) => Math.log(1 + names.length / count)),
  };
}

/** The vocabulary's words in each name. Entity `e` has the entries from `offsets[e]` to the next's. */
export class NameWords {
  readonly rarities: readonly number[];
  readonly offsets: Int32Array;
  /** For each entry. */
  readonly words: Int32Array;
  readonly bearers: Int32Array;

  constructor(names: readonly string[], vocabulary: Vocabulary) {
    const numbers = new Map(vocabulary.words.map((word, number) => [word, number]));
    const [words, bearers]: number[][] = [[], []];
    this.offsets = new Int32Array(names.length + 1);
    for (let entity = 0; entity < names.length && numbers.size > 0; entity++) {
      for (const word of wordsOf(names[entity])) {
        const number = numbers.get(word);
        if (number === undefined) continue;
        words.push(number);
        bearers.push(entity);
      }
      this.offsets[entity + 1] = words.length;
    }
    this.rarities = vocabulary.rarities;
    this.words = Int32Array.from(words);
    this.bearers = Int32Array.from(bearers);
  }

  /** Each entity's family: the most cohesive word of its name or else, after all words, itself. */
  families(cohesions: readonly number[]): Int32Array {
    const { offsets, words } = this;
    return offsets.slice(1).map((end, entity) => {
      const own = words.subarray(offsets[entity], end);
      return greatest(own, (word) => cohesions[word]) ?? cohesions.length + entity;
    });
  }

  /** The summed rarity of the words in both names. */
  overlap(entity: number, other: number): number {
    const { offsets, words } = this;
    let sum = 0;
    for (let own = offsets[entity]; own < offsets[entity + 1]; own++) {
      for (let at = offsets[other]; at < offsets[other + 1]; at++) {
        if (words[at] === words[own]) sum += this.rarities[words[own]];
      }
    }
    return sum;
  }
}
