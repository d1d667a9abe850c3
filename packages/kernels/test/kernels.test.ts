import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { Random } from '@driftgraph/core';
import * as kernels from '@driftgraph/kernels';
import { fastExp, fastLog } from '@driftgraph/kernels/internal';
import fc from 'fast-check';
import { afterEach, expect, test } from 'vitest';

const arena = new kernels.Arena();
afterEach(() => arena[Symbol.dispose]());

const random = new Random(1);
const floats = (length) => arena.float32(Array.from({ length }, () => random.next() - 0.5));
const picks = (length, bound) => arena.int32(Array.from({ length }, () => random.below(bound)));
const sum = (count, term) =>
  Array.from({ length: count }, (_, i) => term(i)).reduce((a, b) => a + b, 0);
const worstError = (actual, expected) =>
  actual.reduce((worst, value, i) => Math.max(worst, Math.abs(value - expected(i))), 0);
const size = (max) => fc.integer({ min: 1, max });
const forAll = (...parts) => fc.assert(fc.property(...parts), { seed: 1, numRuns: 60 });

test('dot products are right for any width and counts', () =>
  forAll(size(70), size(7), size(11), (width, leftCount, rightCount) => {
    const [table, left, right] = [floats(9 * width), picks(leftCount, 9), picks(rightCount, 9)];
    const dot = (a, b) => sum(width, (k) => table[a * width + k] * table[b * width + k]);
    const out = floats(leftCount * rightCount);
    kernels.dotRows(out, table, left, leftCount, table, right, rightCount, width);
    const expected = (i) => dot(left[Math.floor(i / rightCount)], right[i % rightCount]);
    expect(worstError(out, expected)).toBeLessThan(1e-5);
    const paired = floats(leftCount);
    kernels.pairedDots(paired, table, left, table, null, leftCount, width);
    expect(worstError(paired, (i) => dot(left[i], i))).toBeLessThan(1e-5);
  }));

test('weighted row sums are right for any width, dense or sparse', () =>
  forAll(size(70), size(5), size(6), fc.boolean(), (width, outCount, count, transposed) => {
    const [table, rows, weights] = [floats(9 * width), picks(count, 9), floats(outCount * count)];
    const out = floats(outCount * width);
    const before = out.slice();
    kernels.mixRows(out, null, outCount, weights, table, rows, count, width, transposed);
    const weight = (i, j) => weights[transposed ? j * outCount + i : i * count + j];
    const value = (j, at) => table[rows[j] * width + (at % width)];
    const mixed = (at) => sum(count, (j) => weight(Math.floor(at / width), j) * value(j, at));
    expect(worstError(out, (at) => before[at] + mixed(at))).toBeLessThan(1e-5);

    const grouped = arena.float32(3 * width);
    kernels.sumRows(grouped, arena.int32([0, 1, 1, count]), 0, 3, weights, table, rows, width);
    const groupOf = (j) => (j === 0 ? 0 : 2);
    const expected = (at) =>
      sum(count, (j) => (groupOf(j) === Math.floor(at / width) ? weights[j] * value(j, at) : 0));
    expect(worstError(grouped, expected)).toBeLessThan(1e-5);
  }));

test('a matrix product is right for any shape and either transpose', () =>
  forAll(size(20), fc.nat(300), size(140), fc.nat(7), (rows, inner, columns, flags) => {
    const [transposeLeft, transposeRight, add] = [1, 2, 4].map((bit) => (flags & bit) > 0);
    const [left, right, out] = [rows * inner, inner * columns, rows * columns].map(floats);
    const before = out.slice();
    kernels.multiply(out, left, right, {
      rows,
      inner,
      columns,
      transposeLeft,
      transposeRight,
      add,
    });
    const expected = (at) => {
      const [i, j] = [Math.floor(at / columns), at % columns];
      let total = add ? before[at] : 0;
      for (let k = 0; k < inner; k++) {
        const factor = left[transposeLeft ? k * rows + i : i * inner + k];
        total += factor * right[transposeRight ? j * inner + k : k * columns + j];
      }
      return total;
    };
    expect(worstError(out, expected)).toBeLessThan(1e-4);
  }));

test('a rectified product takes the negative values on its left as 0', () =>
  forAll(size(70), fc.nat(600), size(45), fc.boolean(), (rows, inner, columns, transposeLeft) => {
    const [left, right, out] = [rows * inner, inner * columns, rows * columns].map(floats);
    const bias = floats(columns);
    kernels.multiply(out, left, right, {
      rows,
      inner,
      columns,
      transposeLeft,
      bias,
      rectifyLeft: true,
    });
    const factor = (i, k) => Math.max(left[transposeLeft ? k * rows + i : i * inner + k], 0);
    const expected = (at) => {
      const [i, j] = [Math.floor(at / columns), at % columns];
      let total = bias[j];
      for (let k = 0; k < inner; k++) total += factor(i, k) * right[k * columns + j];
      return total;
    };
    expect(worstError(out, expected)).toBeLessThan(1e-4);
  }));

test('a masked product is 0 wherever its mask is not positive', () =>
  forAll(size(9), fc.nat(30), size(300), (rows, inner, columns) => {
    const [left, right] = [floats(rows * inner), floats(inner * columns)];
    const [out, mask] = [floats(rows * columns), floats(rows * columns)];
    kernels.multiply(out, left, right, { rows, inner, columns, transposeRight: true, mask });
    const dot = (i, j) => sum(inner, (k) => left[i * inner + k] * right[j * inner + k]);
    const expected = (at) => (mask[at] > 0 ? dot(Math.floor(at / columns), at % columns) : 0);
    expect(worstError(out, expected)).toBeLessThan(1e-5);
  }));

test('a product refuses a layout that its options cannot read', () => {
  const square = { rows: 2, inner: 2, columns: 2 };
  const multiply = (options) => () =>
    kernels.multiply(floats(4), floats(4), floats(4), { ...square, ...options });
  expect(multiply({ mask: floats(4) })).toThrow('needs transposeRight');
  expect(multiply({ rectifyLeft: true, transposeRight: true })).toThrow('does not go with');
});

test('Adam follows its formula, and leaves other rows alone', () => {
  const width = 7;
  const state = {
    values: floats(2 * width),
    means: floats(14).fill(0),
    squares: floats(14).fill(0),
  };
  const before = state.values.slice();
  const [first, second] = [floats(width), floats(width)];
  kernels.adamRows(state, arena.int32([1]), first, null, 1, width, 0.1, 1);
  kernels.adamRows(state, arena.int32([1]), second, null, 1, width, 0.1, 2);
  const moved = (k) => {
    const mean = (0.09 * first[k] + 0.1 * second[k]) / 0.19;
    const square = (0.999 * first[k] ** 2 + second[k] ** 2) / 1.999;
    return 0.1 * Math.sign(first[k]) + (0.1 * mean) / Math.sqrt(square);
  };
  const expected = (at) => before[at] - (at < width ? 0 : moved(at - width));
  expect(worstError(state.values, expected)).toBeLessThan(1e-4);
});

test('memory that is used again comes back as zeros, and never overlaps', () => {
  const live = [];
  for (let round = 1; round < 500; round++) {
    const array = kernels.allocate(Int32Array, random.below(3000));
    expect(array.every((value) => value === 0)).toBe(true);
    live.push([array.fill(round), round]);
    if (live.length < 20) continue;
    const [[old, mark]] = live.splice(random.below(live.length), 1);
    expect(old.every((value) => value === mark)).toBe(true);
    kernels.release(old);
  }
});

const view = (data) => ({ data, offset: 0, steps: [1] });
const adam = (array) => ({ values: array(), means: array(), squares: array() });
const rows = () => arena.int32([0, 1, 2]);
const one = { threads: 1 };
/** Each call needs four values in every array that it asks for. */
const CALLS = {
  multiply: (x) => [x(), x(), x(), { rows: 2, inner: 2, columns: 2 }],
  mapArrays: (x) => ['add', [4], view(x()), [view(x()), view(x())], one],
  scatterRows: (x) => [floats(4), x(), { from: rows(), to: null, count: 2, width: 2, ...one }],
  adamStep: (x) => [{ values: floats(4), means: x(), squares: x() }, x(), { step: 1, ...one }],
  dotRows: (x) => [x(), x(), rows(), 2, x(), null, 2, 2],
  pairedDots: (x) => [x(), x(), null, x(), null, 4, 1],
  mixRows: (x) => [x(), rows(), 2, x(), x(), null, 2, 2],
  sumRows: (x) => [x(), arena.int32([0, 2, 4]), 0, 2, x(), x(), arena.int32([0, 1, 1, 0]), 2],
  addRows: (x) => [x(), null, x(), null, 4, 1, x()],
  adamRows: (x) => [adam(x), rows(), x(), null, 2, 2, 0.1, 1],
};

test.each(Object.keys(CALLS))('%s refuses an ordinary array, and a short one', (name) => {
  const callWith = (odd, place) => {
    let asked = 0;
    const given = CALLS[name](() => (asked++ === place ? odd : floats(4)));
    Reflect.get(kernels, name)(...given);
    return asked;
  };
  const places = callWith();
  for (let place = 0; place < places; place++) {
    expect(() => callWith(new Float32Array(64).subarray(16), place)).toThrow('come from an Arena');
    expect(() => callWith(floats(3), place)).toThrow('has 3 values, but needs 4');
  }
});

test('an ordinary array cannot be released, nor serve as a list of rows', () => {
  expect(() => kernels.release(new Float32Array(4))).toThrow('an array from allocate');
  expect(() => kernels.addRows(floats(1), Int32Array.of(0), floats(1), null, 1, 1)).toThrow(
    'Arena',
  );
});

test('work past the memory limit is refused with its remedy', () => {
  expect(() => kernels.checkMemory(5 * 2 ** 30, 0, 'Use fewer.')).toThrow(/5.0 GiB.*Use fewer/);
});

test('a task whose array threads would not share is refused', () => {
  const task = kernels.defineTask(import.meta.url, 'unshared', () => () => {});
  expect(() => new kernels.Job(task({ out: new Int32Array(1) }))).toThrow(
    /state.out must be in shared/,
  );
});

test('workers share the chunks, report errors, and let the process end', () => {
  const script = fileURLToPath(new URL('./threads.js', import.meta.url));
  const output = execFileSync(process.execPath, [script], { encoding: 'utf8', timeout: 60_000 });
  expect(JSON.parse(output)).toEqual({ threads: [0, 1, 2], eachOnce: true, error: 'in a worker' });
});

test('the fast exponential and logarithm are finer than float32', () => {
  for (let x = -40; x < 80; x += 0.0137) {
    expect(Math.abs(fastExp(x) / Math.exp(x) - 1)).toBeLessThan(1e-8);
    if (x > 0) expect(Math.abs(fastLog(x) - Math.log(x))).toBeLessThan(1e-8);
  }
});
