/** A value, or one for each way to read the text, with NaN for the ways that do not fit. */
export type Readings = number | readonly number[];

const PLAIN = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?$/;
const COMMA_GROUPS = /^[+-]?[1-9]\d{0,2}(?:[,' \u00a0\u2009\u202f’]\d{3})+(?:\.\d*)?$/;
const POINT_GROUPS = /^[+-]?[1-9]\d{0,2}(?:[.' \u00a0\u2009\u202f’]\d{3})+(?:,\d*)?$/;

/** The value of up to 15 bare digits, or −1. This is most numbers, and quicker than `Number`. */
function parseDigits(text: string): number {
  if (text.length === 0 || text.length > 15) return -1;
  let value = 0;
  for (let at = 0; at < text.length; at++) {
    const digit = text.charCodeAt(at) - 48;
    if (digit < 0 || digit > 9) return -1;
    value = value * 10 + digit;
  }
  return value;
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
  const digits = parseDigits(text);
  return digits >= 0 ? digits : [withDecimalPoint(text), withDecimalComma(text)];
}

/** The first reading that fits, or NaN. */
export function anyReading(readings: Readings): number {
  if (typeof readings === 'number') return readings;
  return readings.find((value) => !Number.isNaN(value)) ?? NaN;
}
