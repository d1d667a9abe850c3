import type { Operation } from '@driftgraph/kernels';
import type { View } from '../arrays/backend.ts';
import { CODES, EVALUATE } from './formulas.ts';
import type { Block } from './memory.ts';
import type { Queue } from './queue.ts';
import { ARRAYS, bitsOf, GROUP, powerOfTwo, shader } from './shader.ts';

const MOST_AXES = 12;
/** WGSL aligns each `Axis` to four words. */
const PADDING = 0;
/** Neighbouring threads should read neighbouring values, this many at least. */
const WARP = 32;
/** A thread folds about this many values, and longer folds are cut into parts. */
const VALUES_PER_THREAD = 64;
/** With this many threads busy, a fold need not be shared. */
const ENOUGH_THREADS = 2 ** 16;

// `lanes` threads share the fold of one output value, and are `laneStep` apart in their group.
const MAP = shader(
  `operation: u32, add: u32, blank: f32,
  outputs: u32, keptAxes: u32, foldLength: u32, foldAxes: u32,
  lanes: u32, laneStep: u32, groupsInPart: u32, partLength: u32,
  axes: array<Axis, ${MOST_AXES}>`,
  /* wgsl */ `
struct Axis { steps: vec4u, length: u32 }
var<workgroup> totals: array<f32, ${GROUP}>;
${EVALUATE}
fn fold(sofar: f32, next: f32) -> f32 {
  if (call.operation == ${CODES.maximum}) { return max(sofar, next); }
  return select(sofar + next, min(sofar, next), call.operation == ${CODES.minimum});
}
fn locate(index: u32, firstAxis: u32, axes: u32) -> vec4u {
  var places = vec4u();
  var left = index;
  let last = firstAxis + axes - 1;
  for (var axis = firstAxis; axis < last; axis++) {
    places += left % call.axes[axis].length * call.axes[axis].steps;
    left /= call.axes[axis].length;
  }
  return places + left * call.axes[last].steps;
}
fn run(group: u32, thread: u32) {
  let part = group / call.groupsInPart;
  let lane = thread / call.laneStep % call.lanes;
  let slot = select(thread % call.laneStep, thread / call.lanes, call.laneStep == 1);
  let output = group % call.groupsInPart * (${GROUP} / call.lanes) + slot;
  let start = locate(output, 0, call.keptAxes);
  let end = select(0, min((part + 1) * call.partLength, call.foldLength), output < call.outputs);
  var total = call.blank;
  for (var i = part * call.partLength + lane; i < end; i += call.lanes) {
    let at = start + locate(i, call.keptAxes, call.foldAxes);
    let value = evaluate(call.operation, aAt(at.y), bAt(at.z), cAt(at.w), at.x);
    total = select(fold(total, value), value, call.foldLength == 1);
  }
  for (var half = call.lanes / 2; half > 0; half /= 2) {
    if (lane >= half && lane < 2 * half) { totals[thread] = total; }
    workgroupBarrier();
    if (lane < half) { total = fold(total, totals[thread + half * call.laneStep]); }
  }
  if (lane > 0 || output >= call.outputs) { return; }
  let to = start.x + part * call.outputs;
  if (call.add == 1) { total = fold(outAt(to), total); }
  put(to, total);
}`,
);

interface Axis {
  /** Of the output, and then of each operand. */
  readonly steps: number[];
  length: number;
}

const UNIT_AXIS: Axis = { steps: Array(ARRAYS).fill(0), length: 1 };

/** As few axes as will do, the innermost first: those that the output has, and those it folds. */
function planAxes(shape: readonly number[], arrays: readonly (View | number)[]): Axis[][] {
  const [kept, folded]: Axis[][] = [[], []];
  for (let axis = shape.length - 1; axis >= 0; axis--) {
    if (shape[axis] === 1) continue;
    const steps = UNIT_AXIS.steps.map((_, i) => (arrays[i] as View)?.steps?.[axis] ?? 0);
    const axes = steps[0] === 0 ? folded : kept;
    const inner = axes.at(-1);
    if (inner?.steps.every((step, i) => steps[i] === step * inner.length)) {
      inner.length *= shape[axis];
    } else axes.push({ steps, length: shape[axis] });
  }
  return [kept, folded].map((axes) => (axes.length > 0 ? axes : [UNIT_AXIS]));
}

const sizeOf = (axes: Axis[]) => axes.reduce((size, { length }) => size * length, 1);

/** How threads share a fold. It depends on the shapes alone, so the results do too. */
function planLanes(outputs: number, folded: Axis[]) {
  const length = sizeOf(folded);
  const alongRows = folded[0].steps[1] === 1;
  const wanted = Math.max(alongRows ? WARP : 1, ENOUGH_THREADS / outputs);
  const most = alongRows ? GROUP : GROUP / powerOfTwo(Math.min(outputs, WARP));
  const lanes = Math.min(powerOfTwo(Math.min(wanted, length / 4)), most);
  const parts = Math.ceil(Math.min(wanted / lanes, length / lanes / VALUES_PER_THREAD)) || 1;
  return { length, lanes, laneStep: alongRows ? 1 : GROUP / lanes, parts };
}

/** As `mapArrays` of the kernels. */
export function map(
  queue: Queue,
  operation: Operation,
  shape: readonly number[],
  out: View<Block>,
  operands: readonly (View<Block> | number)[],
  add: boolean,
): void {
  const [kept, folded] = planAxes(shape, [out, ...operands]);
  const outputs = sizeOf(kept);
  if (outputs === 0) return;
  if (kept.length + folded.length > MOST_AXES) throw new Error(`[${shape}] has too many axes.`);
  const { length, lanes, laneStep, parts } = planLanes(outputs, folded);
  const groups = Math.ceil((outputs * lanes) / GROUP);
  const blank = operation === 'maximum' ? -Infinity : operation === 'minimum' ? Infinity : 0;
  const fields = [CODES[operation], +(add && parts === 1), bitsOf(blank)];
  fields.push(outputs, kept.length, length, folded.length);
  fields.push(lanes, laneStep, groups, Math.ceil(length / parts), PADDING);
  for (const axis of [...kept, ...folded])
    fields.push(...axis.steps, axis.length, PADDING, PADDING, PADDING);
  if (parts === 1) queue.dispatch(MAP, groups, out, operands, fields);
  else {
    inParts(queue, blank === 0 ? 'copy' : operation, [parts, outputs], out.data, add, (data) =>
      queue.dispatch(MAP, groups * parts, { data, offset: 0 }, operands, fields),
    );
  }
}

/** Has `fill` write a row of results for each part, and folds those rows into `out`. */
export function inParts(
  queue: Queue,
  fold: Operation,
  [parts, outputs]: number[],
  out: Block,
  add: boolean,
  fill: (rows: Block) => void,
): void {
  const rows = { data: queue.memory.allocate(parts * outputs), offset: 0, steps: [outputs, 1] };
  fill(rows.data);
  map(queue, fold, [parts, outputs], { data: out, offset: 0, steps: [0, 1] }, [rows, rows], add);
  queue.memory.release(rows.data);
}
