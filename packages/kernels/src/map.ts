import * as operations from '../assembly/operations.ts';
import { allocate, checkArray, release } from './heap.ts';
import { ARRAYS, createMapJob, type Plan } from './map-task.ts';

export type Operation = keyof typeof operations;

/** An array from an Arena as one of many dimensions. A step of 0 repeats a value along that axis. */
export interface View {
  readonly data: Float32Array;
  readonly offset: number;
  readonly steps: readonly number[];
}

interface MapOptions {
  /** Folds the results into what the output holds, instead of replacing that. */
  readonly add?: boolean;
  readonly threads: number;
}

const CODES = { ...operations };
const PART_VALUES = 16_384;
const MOST_PARTS_PER_CHUNK = 16;
/** Longer float32 sums lose accuracy, so they are done in parts. */
const LONGEST_ROW_SUM = 4096;
const LONGEST_COLUMN_SUM = 512;
const LEAST_COLUMN_SUM = 64;

let shared: ReturnType<typeof createMapJob> | undefined;

/** Fills in the plan with as few axes as will do, and at least two. Returns their number. */
function planAxes(plan: Plan, shape: readonly number[], arrays: (View | number)[]): number {
  const { lengths, steps } = plan;
  let axes = 0;
  const addUnitAxis = () => {
    for (let i = 0; i < ARRAYS; i++) steps[axes * ARRAYS + i] = 4;
    lengths[axes++] = 1;
  };
  for (let axis = shape.length - 1; axis >= 0; axis--) {
    if (shape[axis] === 1) continue;
    let joins = axes > 0;
    let strided = false;
    for (let i = 0; i < ARRAYS; i++) {
      const array = arrays[i];
      const step = typeof array === 'object' ? 4 * array.steps[axis] : 0;
      steps[axes * ARRAYS + i] = step;
      joins &&= step === steps[(axes - 1) * ARRAYS + i] * lengths[axes - 1];
      strided ||= step !== 0 && step !== 4;
    }
    if (joins) {
      lengths[axes - 1] *= shape[axis];
      continue;
    }
    // The primitive reads neighbours along a row, so values further apart get a row each.
    if (axes === 0 && strided) {
      for (let i = 0; i < ARRAYS; i++) steps[ARRAYS + i] = steps[i];
      addUnitAxis();
    }
    lengths[axes++] = shape[axis];
  }
  while (axes < 2) addUnitAxis();
  return axes;
}

/** How to cut the work into parts. It depends on the shapes alone, so the results do too. */
function planParts({ lengths, steps }: Plan, axes: number, size: number) {
  let axis = 1;
  for (let outer = 2; outer < axes; outer++) if (lengths[outer] >= lengths[axis]) axis = outer;
  if (lengths[0] > LONGEST_ROW_SUM && lengths[axis] < LEAST_COLUMN_SUM) axis = 0;
  const folded = steps[axis * ARRAYS] === 0;
  let length = Math.ceil((PART_VALUES * lengths[axis]) / size);
  if (axis === 0) length = folded ? LONGEST_ROW_SUM : 16 * Math.ceil(length / 16);
  else if (folded) length = Math.min(Math.max(length, LEAST_COLUMN_SUM), LONGEST_COLUMN_SUM);
  const parts = Math.ceil(lengths[axis] / length);
  return { axis, length, parts, needsPartials: folded && parts > 1 };
}

function checkView(name: string, { data, offset, steps }: View, shape: readonly number[]): void {
  let last = offset;
  for (let axis = 0; axis < shape.length; axis++) last += (shape[axis] - 1) * steps[axis];
  checkArray(name, data, shape.includes(0) ? 0 : last + 1);
}

const whole = (data: Float32Array, steps = [1]): View => ({ data, offset: 0, steps });

/**
 * out = operation(a, b, c) at each place in `shape`, on several threads. Along axes where the
 * output's step is 0 the results are summed, and then the output must be a whole array. It
 * cannot be called within a task.
 */
export function mapArrays(
  operation: Operation,
  shape: readonly number[],
  out: View,
  operands: readonly (View | number)[],
  { add = false, threads }: MapOptions,
): void {
  checkView('mapArrays: out', out, shape);
  for (const operand of operands) {
    if (typeof operand !== 'number') checkView('mapArrays: an operand', operand, shape);
  }
  const extreme = operation === 'maximum' || operation === 'minimum';
  const clear = (data: Float32Array) => {
    const blank = extreme ? (operation === 'maximum' ? -Infinity : Infinity) : 0;
    mapArrays('copy', [data.length], whole(data), [blank], { threads });
  };
  let size = 1;
  let folds = false;
  for (let axis = 0; axis < shape.length; axis++) {
    size *= shape[axis];
    folds ||= shape[axis] !== 1 && out.steps[axis] === 0;
  }
  if (folds && !add) clear(out.data);
  if (size === 0) return;

  shared ??= createMapJob();
  const { plan, job } = shared;
  const arrays = [out, ...operands];
  const axes = planAxes(plan, shape, arrays);
  const { axis, length, parts, needsPartials } = planParts(plan, axes, size);
  const outLength = out.data.length;
  const partials = needsPartials && allocate(Float32Array, parts * outLength, false);
  if (partials) {
    clear(partials);
    arrays[0] = whole(partials, [...out.steps]);
    // Clearing used the plan.
    planAxes(plan, shape, arrays);
  }
  for (let i = 0; i < ARRAYS; i++) {
    const array = arrays[i] ?? 0;
    if (typeof array === 'number') plan.constants[i] = array;
    plan.addresses[i] =
      typeof array === 'number'
        ? plan.constants.byteOffset + 4 * i
        : array.data.byteOffset + 4 * array.offset;
  }
  const partBytes = partials ? 4 * outLength : 0;
  // A thread that gets the same stretch of rows as in the last operation finds them in its cache.
  const partsPerChunk = Math.min(Math.ceil(parts / threads), MOST_PARTS_PER_CHUNK);
  const values = [
    CODES[operation],
    axes,
    axis,
    length,
    partBytes,
    +(add || folds),
    parts,
    partsPerChunk,
  ];
  job.runOn(size >= 2 * PART_VALUES ? threads : 1, Math.ceil(parts / partsPerChunk), values);
  if (!partials) return;
  const rows = whole(partials, [outLength, 1]);
  const target = whole(out.data, [0, 1]);
  const fold = extreme ? operation : 'copy';
  mapArrays(fold, [parts, outLength], target, [rows, rows], { add: true, threads });
  release(partials);
}
