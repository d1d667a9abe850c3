export { counted, formatCount } from './counts.ts';
export { checkChoice, checkInteger, checkNumber, InputError } from './input-error.ts';
export { createMatrix, type Matrix, normaliseRows, rowOf, selectRows } from './matrix.ts';
export { createPacer, type Progress, type RunOptions } from './progress.ts';
export { deriveSeed, Random } from './random.ts';
export { sharedArray } from './shared-array.ts';
export { type NumericArray, nestState, type State, unnestState } from './state.ts';
export { Stopwatch } from './stopwatch.ts';
export { withDefaults } from './with-defaults.ts';
