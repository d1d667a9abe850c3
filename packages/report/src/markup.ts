/** Text that is already HTML or SVG. */
export class Markup {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

type Value = Markup | string | number | false | undefined | readonly Value[];

function write(value: Value): string {
  if (value instanceof Markup) return value.text;
  if (value === undefined || value === false) return '';
  // Bare numbers are counts and coordinates, for which a tenth of a pixel is enough.
  if (typeof value === 'number') return String(Math.round(value * 10) / 10);
  if (typeof value !== 'string') return value.map(write).join('');
  return value.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A template in which every string is escaped, so that users' text stays text. */
export function html(parts: TemplateStringsArray, ...values: Value[]): Markup {
  return new Markup(parts.map((part, index) => part + write(values[index])).join(''));
}
