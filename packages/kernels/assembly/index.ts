// AssemblyScript. Every address is a byte offset into the shared memory; `src/` has the contracts.
export { adamRows } from './adam';
export { dotRows, pairedDots } from './dots';
export { multiplyBlock } from './multiply';
export { addRows, readAhead } from './rows';
export { mixRows, sumRows } from './sums';
