export { adamStep } from './adam-step.ts';
export { Arena } from './arena.ts';
export {
  adamRows,
  addRows,
  dotRows,
  mixRows,
  pairedDots,
  sumRows,
} from './checked-rows.ts';
export { allocate, checkMemory, release } from './heap.ts';
export { type ChunkWork, defineTask, finishDeferred, Job, resolveThreads } from './job.ts';
export { mapArrays, type Operation, type View } from './map.ts';
export { multiply, type Product } from './multiply.ts';
export { definePortable, type Portable } from './portable.ts';
export type { AdamState, RowList } from './primitives.ts';
export { createRowUpdates, RowMerger, type RowUpdates, RowWriter } from './row-updates.ts';
export { scatterRows } from './scatter.ts';
export { rejectRows, unitRows } from './unit-rows.ts';
