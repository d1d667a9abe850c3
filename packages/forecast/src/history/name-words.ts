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
