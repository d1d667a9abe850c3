/** The letters that Unicode does not take apart into a plain letter and a mark. */
const PLAIN: Record<string, string> = {
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ð: 'd',
  ħ: 'h',
  ı: 'i',
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  þ: 'th',
};

/** Lower-case words without accents, with one space between them. */
const fold = (text: string) =>
  text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\p{M}'’]/gu, '')
    .replace(/[øłđðħıßæœþ]/g, (letter) => PLAIN[letter])
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();

/** Returns a search for the items that have all of a query's words. An exact match comes first. */
export function createSearch<Item>(
  items: readonly Item[],
  textOf: (item: Item) => string,
): (query: string) => readonly Item[] {
  let folded: string[] | undefined;
  return (query) => {
    if (query.trim() === '') return items;
    folded ??= items.map((item) => fold(textOf(item)));
    const wanted = fold(query);
    const words = wanted.split(' ');
    const [same, alike, others]: Item[][] = [[], [], []];
    folded.forEach((text, at) => {
      const item = items[at];
      const matches = wanted
        ? words.every((word) => text.includes(word))
        : textOf(item).includes(query.trim());
      if (matches) (textOf(item) === query ? same : text === wanted ? alike : others).push(item);
    });
    return same.concat(alike, others);
  };
}
