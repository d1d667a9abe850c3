import { InputError } from '@driftgraph/core';
import { IdDictionary } from '@driftgraph/temporal-graph';
import { distance } from 'fastest-levenshtein';

const MOST_SUGGESTIONS = 5;

/** Without case, accents or punctuation. */
const plain = (name: string) =>
  name
    .normalize('NFKD')
    .replace(/[\p{M}\p{P}\s]/gu, '')
    .toLowerCase();

function closeNames(names: readonly string[], name: string): string[] {
  const wanted = plain(name);
  const allowed = Math.max(1, Math.floor(wanted.length / 3));
  return names
    .map((known) => {
      const form = plain(known);
      const edits = distance(wanted, form);
      return { known, edits, close: edits <= allowed || form.includes(wanted) };
    })
    .filter(({ close }) => close)
    .sort((a, b) => a.edits - b.edits)
    .slice(0, MOST_SUGGESTIONS)
    .map(({ known }) => known);
}

/** Finds names by their spelling. If one is not there, the error lists close names. */
export class Names {
  readonly #names: readonly string[];
  readonly #kind: string;
  readonly #dictionary: IdDictionary;

  constructor(names: readonly string[], kind: 'entity' | 'node' | 'relation') {
    this.#names = names;
    this.#kind = kind;
    this.#dictionary = new IdDictionary(names);
  }

  find(given: string | number): number {
    const [names, name] = [this.#names, String(given)];
    const exact = this.#dictionary.indexOf(name);
    const composed = name.normalize();
    const position =
      exact >= 0 ? exact : names.findIndex((known) => known.normalize() === composed);
    if (position >= 0) return position;
    const close = closeNames(names, name);
    const list = (some: readonly string[]) => some.map((known) => JSON.stringify(known)).join(', ');
    const hint =
      close.length > 0
        ? `Did you mean ${list(close)}?`
        : `The known ones include ${list(names.slice(0, MOST_SUGGESTIONS))}.`;
    throw new InputError(`There is no ${this.#kind} called ${JSON.stringify(name)}. ${hint}`);
  }
}
