// All of the index, but with row primitives that check nothing, for the innermost loops.
export { type Control, createControl } from './control.ts';
export { fastExp, fastLog } from './fast-math.ts';
export { memoryShortage } from './heap.ts';
export * from './index.ts';
export { startThreads } from './job.ts';
export { attendListed } from './listed-attention.ts';
export { revive } from './portable.ts';
export {
  adamRows,
  addClippedRows,
  addRows,
  clear,
  dotRows,
  groupDots,
  mixRows,
  pairedDots,
  readAhead,
  spreadRows,
  squareRows,
  sumRows,
} from './primitives.ts';
export { StickyJob } from './sticky-job.ts';
