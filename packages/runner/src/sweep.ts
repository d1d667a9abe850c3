export type { CellOptions, Measures } from './sweep/cell.ts';
export type { Grid, GridData } from './sweep/grid.ts';
export { runSweep, type Sweep, type SweepOptions } from './sweep/run-sweep.ts';
export type { CellResult, Comparison, SummaryRow } from './sweep/summary.ts';
export { runWorker, type WorkerOptions } from './sweep/worker.ts';
