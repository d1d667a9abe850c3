// The row primitives as users get them. WebAssembly would follow a wrong address into other arrays.
import { InputError } from '@driftgraph/core';
import { checkArray } from './heap.ts';
import type { RowList } from './primitives.ts';
import * as unchecked from './primitives.ts';

/** Throws unless the first `count` of `rows` are all rows of `table`. */
export function checkRows(
  name: string,
  table: Float32Array,
  rows: RowList,
  count: number,
  width: number,
): void {
  let end = count;
  if (rows) {
    checkArray(`The list of rows for ${name}`, rows, count);
    end = 0;
    for (let i = 0; i < count; i++) {
      if (rows[i] < 0) throw new InputError(`${name} has no row ${rows[i]}.`);
      end = Math.max(end, rows[i] + 1);
    }
  }
  checkArray(name, table, end * width);
}

export const dotRows: typeof unchecked.dotRows = (...given) => {
  const [out, left, leftRows, leftCount, right, rightRows, rightCount, width] = given;
  checkArray('dotRows: out', out, leftCount * rightCount);
  checkRows('dotRows: left', left, leftRows, leftCount, width);
  checkRows('dotRows: right', right, rightRows, rightCount, width);
  unchecked.dotRows(...given);
};

export const pairedDots: typeof unchecked.pairedDots = (...given) => {
  const [out, left, leftRows, right, rightRows, count, width] = given;
  checkArray('pairedDots: out', out, count);
  checkRows('pairedDots: left', left, leftRows, count, width);
  checkRows('pairedDots: right', right, rightRows, count, width);
  unchecked.pairedDots(...given);
};

export const mixRows: typeof unchecked.mixRows = (...given) => {
  const [out, outRows, outCount, weights, table, rows, count, width] = given;
  checkRows('mixRows: out', out, outRows, outCount, width);
  checkArray('mixRows: weights', weights, outCount * count);
  checkRows('mixRows: table', table, rows, count, width);
  unchecked.mixRows(...given);
};

export const sumRows: typeof unchecked.sumRows = (...given) => {
  const [out, offsets, firstGroup, endGroup, weights, table, rows, width, outRows] = given;
  checkRows('sumRows: out', out, outRows ?? null, endGroup, width);
  checkArray('sumRows: offsets', offsets, endGroup + 1);
  const [first, end] = [rows ? offsets[firstGroup] : 0, offsets[endGroup]];
  checkArray('sumRows: weights', weights, end);
  checkRows('sumRows: table', table, rows?.subarray(first) ?? null, end - first, width);
  unchecked.sumRows(...given);
};

export const addRows: typeof unchecked.addRows = (...given) => {
  const [out, outRows, table, rows, count, width, scale] = given;
  checkRows('addRows: out', out, outRows, count, width);
  checkRows('addRows: table', table, rows, count, width);
  if (typeof scale === 'object') checkArray('addRows: scale', scale, count);
  unchecked.addRows(...given);
};

export const adamRows: typeof unchecked.adamRows = (...given) => {
  const [state, rows, gradients, gradientRows, count, width] = given;
  for (const name of ['values', 'means', 'squares'] as const) {
    checkRows(`adamRows: ${name}`, state[name], rows, count, width);
  }
  checkRows('adamRows: gradients', gradients, gradientRows, count, width);
  unchecked.adamRows(...given);
};
