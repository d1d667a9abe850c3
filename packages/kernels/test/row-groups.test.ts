import { Random } from '@driftgraph/core';
import * as kernels from '@driftgraph/kernels/internal';
import fc from 'fast-check';
import { afterEach, expect, test } from 'vitest';

const arena = new kernels.Arena();
afterEach(() => arena[Symbol.dispose]());

const ROWS = 9;
const random = new Random(1);
const floats = (length) => arena.float32(Array.from({ length }, () => random.next() - 0.5));
const picks = (length) => arena.int32(Array.from({ length }, () => random.below(ROWS)));
const rowOf = (table, row, width) => [...table.subarray(row * width, (row + 1) * width)];
const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
const addTo = (table, row, scale, values) => {
  for (const [i, value] of values.entries()) table[row * values.length + i] += scale * value;
};
const near = (values) => [...values].map((value) => expect.closeTo(value, 4));
const size = (max) => fc.integer({ min: 1, max });
const forAll = (...parts) => fc.assert(fc.property(...parts), { seed: 1, numRuns: 60 });

test('groups of any size meet their vectors in dot products, sums and spreads', () =>
  forAll(size(70), fc.array(fc.nat(7), { minLength: 1 }), (width, sizes) => {
    const groupOf = sizes.flatMap((count, group) => Array(count).fill(group));
    const offsets = arena.int32(sizes.length + 1);
    for (const [group, count] of sizes.entries()) offsets[group + 1] = offsets[group] + count;
    const [table, vectors, summed, spread] = Array(4)
      .fill(ROWS * width)
      .map(floats);
    const [rows, vectorRows] = [picks(groupOf.length), picks(sizes.length)];
    const [weights, dots] = [floats(rows.length), floats(rows.length + 1)];
    const expected = { dots: [...dots], summed: [...summed], spread: [...spread] };
    for (const [j, group] of groupOf.entries()) {
      const [row, vector] = [
        rowOf(table, rows[j], width),
        rowOf(vectors, vectorRows[group], width),
      ];
      expected.dots[j] = dot(row, vector);
      addTo(expected.summed, vectorRows[group], weights[j], row);
      addTo(expected.spread, rows[j], weights[j], vector);
    }
    kernels.groupDots(dots, offsets, sizes.length, vectors, vectorRows, table, rows, width);
    kernels.sumRows(summed, offsets, 0, sizes.length, weights, table, rows, width, vectorRows);
    kernels.spreadRows(spread, rows, offsets, sizes.length, weights, vectors, vectorRows, width);
    expect([...dots]).toEqual(near(expected.dots));
    expect([...summed]).toEqual(near(expected.summed));
    expect([...spread]).toEqual(near(expected.spread));
  }));

test('rows have their squared lengths, and only long ones are clipped', () =>
  forAll(size(70), size(12), (width, count) => {
    const [table, out, squares] = [floats(ROWS * width), floats(ROWS * width), floats(count)];
    const [rows, outRows] = [picks(count), picks(count)];
    const listed = [...rows].map((row) => rowOf(table, row, width));
    const expected = [...out];
    for (const [i, row] of listed.entries()) {
      addTo(expected, outRows[i], -0.5 * Math.min(1, 1.5 / Math.hypot(...row)), row);
    }
    kernels.squareRows(squares, table, rows, count, width);
    kernels.addClippedRows(out, outRows, table, rows, count, width, -0.5, 1.5);
    expect([...squares]).toEqual(near(listed.map((row) => dot(row, row))));
    expect([...out]).toEqual(near(expected));
  }));

test('each updated row is in one share, with the sum of its chunks in their order', () =>
  forAll(
    fc.array(fc.array(fc.nat(30), { maxLength: 8 }), { minLength: 1 }),
    size(5),
    (chunks, shares) => {
      const shape = { chunks: chunks.length, slotsPerChunk: 8, width: 1, threads: 1 };
      const updates = kernels.createRowUpdates(arena, shape);
      const [writer, merger] = [new kernels.RowWriter(updates), new kernels.RowMerger(updates, 0)];
      const expected = new Map();
      for (const [chunk, rows] of chunks.entries()) {
        writer.open(chunk);
        const slots = new Map(rows.map((row) => [row, writer.slotOf(row)]));
        writer.seal();
        for (const [row, slot] of slots) {
          updates.values[slot] = random.next();
          expected.set(row, Math.fround((expected.get(row) ?? 0) + updates.values[slot]));
        }
      }
      const merged = Array.from({ length: shares }, (_, share) =>
        Array.from({ length: merger.merge(chunks.length, share, shares) }, (_, i) => [
          merger.rows[i],
          updates.values[merger.slots[i]],
        ]),
      ).flat();
      expect(merged.sort()).toEqual([...expected].sort());
    },
  ));

const count = kernels.defineTask(import.meta.url, 'count', (counts) => (chunk) => counts[chunk]++);

test('a sticky job does each chunk once, even with no other thread there to do its share', () => {
  for (const [threads, chunks] of [
    [1, 5],
    [2, 0],
    [3, 1],
    [3, 2],
    [3, 7],
    [8, 20],
  ]) {
    const counts = arena.int32(chunks + 1);
    const job = arena.adopt(new kernels.StickyJob(count(counts), threads));
    job.run(chunks);
    job.run(chunks);
    expect([...counts]).toEqual([...Array(chunks).fill(2), 0]);
  }
});
