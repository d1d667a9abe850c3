// AssemblyScript. Every address is a byte offset into the shared memory; `src/` has the contracts.
export { adamRows } from './adam';
export { dotRows, groupDots, pairedDots } from './dots';
export { addClippedRows, rejectRows, squareRows, unitRows } from './lengths';
export * from './maps';
export { mixRows } from './mix';
export { multiplyBlock } from './multiply';
export { maskedDots, multiplyRectifiedBlock } from './rectified';
export { addRows, clear, readAhead } from './rows';
export { scatterRows } from './scatter';
export { spreadRows } from './spread';
export { sumRows } from './sums';
