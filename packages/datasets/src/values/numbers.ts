/** A value, or one for each way to read the text, with NaN for the ways that do not fit. */
export type Readings = number | readonly number[];

const PLAIN = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?$/;
const COMMA_GROUPS = /^[+-]?[1-9]\d{0,2}(?:[,' \u00a0\u2009\u202f’]\d{3})+(?:\.\d*)?$/;
const POINT_GROUPS = /^[+-]?[1-9]\d{0,2}(?:[.' \u00a0\u2009\u202f’]\d{3})+(?:,\d*)?$/;

const POWERS_OF_TEN = Array.from({ length: 16 }, (_, power) => Number(`1e${power}`));

/**
 * Reads up to 15 digits with at most one point, as most numbers are, sooner than `Number` would.
 * A whole number over a power of ten is rounded correctly, since a double holds both exactly.
 */
function parseShort(text: string): Readings | undefined {
  if (text.length === 0 || text.length > 15) return undefined;
  let digits = 0;
  let decimals = 0;
  for (let at = 0; at < text.length; at++) {
    const digit = text.charCodeAt(at) - 48;
    if (digit >= 0 && digit <= 9) digits = digits * 10 + digit;
    else if (text[at] === '.' && decimals === 0 && at < text.length - 1)
      decimals = text.length - 1 - at;
    else return undefined;
  }
  if (decimals === 0) return digits;
  // Three decimals could be thousands.
  return decimals === 3 ? undefined : [digits / POWERS_OF_TEN[decimals], NaN];
}

const finite = (text: string) => {
  const value = Number(text);
  return Number.isFinite(value) ? value : NaN;
};

function withDecimalPoint(text: string): number {
  if (PLAIN.test(text)) return finite(text);
  return COMMA_GROUPS.test(text) ? finite(text.replace(/[^\d.-]/g, '')) : NaN;
}

function withDecimalComma(text: string): number {
  if (POINT_GROUPS.test(text)) return finite(text.replace(/[^\d,-]/g, '').replace(',', '.'));
  if (text.includes('.')) return NaN;
  const swapped = text.replace(',', '.');
  return PLAIN.test(swapped) ? finite(swapped) : NaN;
}

/** Reads a finite number with a decimal point, and with a decimal comma. */
export function parseNumber(text: string): Readings {
  return parseShort(text) ?? [withDecimalPoint(text), withDecimalComma(text)];
}

/** The first reading that fits, or NaN. */
export function anyReading(readings: Readings): number {
  if (typeof readings === 'number') return readings;
  return readings.find((value) => !Number.isNaN(value)) ?? NaN;
}
