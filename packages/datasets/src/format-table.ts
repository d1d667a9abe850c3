/** Text that a spreadsheet would run, or such text behind apostrophes, so that escaping can be undone. */
const FORMULA = /^'*(?:\s*[=+\-@]|[\t\r])/;
const NEGATIVE_NUMBER = /^-\d+(?:\.\d+)?$/;
/** A separator of any reader, or what ours would trim or take for a comment. */
const NEEDS_QUOTES = /[",;|\t\r\n]|^[\s#%`]|\s$/;

export const needsEscape = (text: string): boolean =>
  FORMULA.test(text) && !NEGATIVE_NUMBER.test(text);

function formatCell(cell: string | number): string {
  if (typeof cell === 'number') return String(cell);
  const text = needsEscape(cell) ? `'${cell}` : cell;
  return NEEDS_QUOTES.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** Undoes the apostrophe that `formatTable` puts before a formula. */
export function unescapeFormula(text: string): string {
  return text[0] === "'" && needsEscape(text.slice(1)) ? text.slice(1) : text;
}

/**
 * CSV in which no cell runs as a formula: such text gets a leading apostrophe, which this
 * package's readers take off again.
 *
 * @example formatTable(['node', 'cluster'], [['=1+1', 0]]) // "node,cluster\n'=1+1,0\n"
 */
export function formatTable(
  header: readonly string[],
  rows: Iterable<readonly (string | number)[]>,
): string {
  const lines = [header.map(formatCell).join(',')];
  for (const row of rows) lines.push(row.map(formatCell).join(','));
  return `${lines.join('\n')}\n`;
}
