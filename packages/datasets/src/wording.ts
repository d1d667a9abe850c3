const LONGEST_QUOTE = 60;

/** A user's text for a message: quoted, on one line and of bounded length. */
export function quote(text: string): string {
  return JSON.stringify(text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text);
}

/** The first few of the texts, quoted. */
export function quoteSome(texts: readonly string[], most = 8): string {
  const rest = texts.length > most ? ` and ${texts.length - most} more` : '';
  return `${texts.slice(0, most).map(quote).join(', ')}${rest}`;
}
