import { closestMatch } from 'leven';
import { checkInteger, InputError, show } from './input-error.ts';
import type { RunOptions } from './progress.ts';

/**
 * Every option of `T`, so that the compiler keeps the list whole. In place of `true`, an option can
 * list what other libraries call it. Those names are refused too, and lead to the right one.
 *
 * @example const NAMES: OptionNames<Options> = { ...RUN_OPTIONS, epochs: true, clusters: ['k'] };
 */
export type OptionNames<T> = { readonly [Name in keyof T]-?: true | readonly string[] };

export const RUN_OPTIONS: OptionNames<RunOptions> = {
  seed: ['randomState', 'randomSeed'],
  threads: ['nJobs', 'workers'],
  onProgress: ['progress'],
  signal: ['abortSignal'],
};

const fold = (name: string) => name.toLowerCase().replace(/[_-]/g, '');

function likelyMeant(given: string, names: OptionNames<Record<string, unknown>>) {
  const meanings = new Map<string, string>();
  for (const [name, others] of Object.entries(names)) {
    for (const spelling of others === true ? [name] : [name, ...others]) {
      meanings.set(fold(spelling), name);
    }
  }
  const maxDistance = Math.floor(given.length / 3);
  return meanings.get(closestMatch(fold(given), [...meanings.keys()], { maxDistance }) ?? '');
}

function checkRunOptions({ seed, onProgress, signal }: RunOptions): void {
  if (seed !== undefined) checkInteger('seed', seed, 0, 2 ** 32 - 1);
  if (onProgress && typeof onProgress !== 'function') {
    throw new InputError(`onProgress must be a function, not ${show(onProgress)}.`);
  }
  if (signal && typeof signal.throwIfAborted !== 'function') {
    throw new InputError(`signal must be an AbortSignal, not ${show(signal)}.`);
  }
}

/** Throws unless `options` is an object whose set values all have names that `call` knows. */
export function checkOptions<T extends object>(
  call: string,
  options: T,
  names: OptionNames<NoInfer<T>>,
): void {
  if (typeof options !== 'object' || options === null || Array.isArray(options)) {
    throw new InputError(`${call} takes its options as an object, not ${show(options)}.`);
  }
  for (const [given, value] of Object.entries(options)) {
    if (value === undefined || Object.hasOwn(names, given)) continue;
    const meant = likelyMeant(given, names);
    const remedy = meant
      ? `Did you mean "${meant}"?`
      : `Its options are: ${Object.keys(names).sort().join(', ') || 'none'}.`;
    throw new InputError(`${call} has no option "${given}". ${remedy}`);
  }
  checkRunOptions(options);
}

/** The part of a larger set of options that another call knows. */
export function pickOptions<T extends object, Name extends keyof T>(
  options: T,
  names: Record<Name, unknown>,
): Pick<T, Name> {
  const known = Object.entries(options).filter(([name]) => Object.hasOwn(names, name));
  return Object.fromEntries(known) as Pick<T, Name>;
}
