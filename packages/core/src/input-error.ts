/** A fault in what the caller gave. The message names the value and the remedy. */
export class InputError extends Error {
  override name = 'InputError';
}

/** A value as a message names it: `"7"`, `7`, `a function`, `a Promise`. */
export function show(value: unknown): string {
  if (typeof value === 'string') return `"${value}"`;
  if (typeof value === 'function') return 'a function';
  if (typeof value !== 'object' || value === null) return String(value);
  const kind = value.constructor?.name || 'Object';
  return `${/^[AEIO]/.test(kind) ? 'an' : 'a'} ${kind}`;
}

const describeRange = (least: number, most: number): string =>
  most === Infinity ? `of at least ${least}` : `from ${least} to ${most}`;

/** Returns `value` if it is a whole number in the range. */
export function checkInteger(
  name: string,
  value: number,
  least = 1,
  most: number = Infinity,
): number {
  if (Number.isSafeInteger(value) && value >= least && value <= most) return value;
  throw new InputError(
    `${name} must be a whole number ${describeRange(least, most)}, not ${show(value)}.`,
  );
}

/** Returns `value` if it is a finite number in the range. */
export function checkNumber(
  name: string,
  value: number,
  least = 0,
  most: number = Infinity,
): number {
  if (Number.isFinite(value) && value >= least && value <= most) return value;
  throw new InputError(
    `${name} must be a number ${describeRange(least, most)}, not ${show(value)}.`,
  );
}

/** Returns `value` if it is one of the choices. */
export function checkChoice<T extends string>(
  name: string,
  value: string,
  choices: readonly T[],
): T {
  const choice = choices.find((candidate) => candidate === value);
  if (choice !== undefined) return choice;
  throw new InputError(`${name} must be one of ${choices.join(', ')}, not ${show(value)}.`);
}
