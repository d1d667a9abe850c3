import { parseDate } from './dates.ts';
import { anyReading, parseNumber } from './numbers.ts';

/** A large number could be a Unix time. */
type Kind = 'text' | 'date' | 'number' | 'large';

export const isDate = (text: string): boolean => !Number.isNaN(anyReading(parseDate(text)));

export function kindOf(text: string): Kind {
  if (!/\d/.test(text)) return 'text';
  const number = anyReading(parseNumber(text));
  if (!Number.isNaN(number)) return number >= 1e8 ? 'large' : 'number';
  // Every date has two runs of digits, or a year. Most ids have not.
  const mayBeDate = /\d\D+\d|\d{4}|\d day/.test(text) && /^\d|[ ,./-]/.test(text);
  return mayBeDate && isDate(text) ? 'date' : 'text';
}

/** What programs write for a value that they do not have. */
export const isMissing = (text: string): boolean =>
  /^(?:|[-?]|n\/?a|<na>|na[nt]|null|none|undefined|\\n|#(?:n\/a|[a-z/0]+[!?]))$/i.test(text);
