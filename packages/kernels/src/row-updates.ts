import type { Arena } from './arena.ts';
import { addRows, clear } from './primitives.ts';
import { RowMap } from './row-map.ts';
import { firstChunkOf } from './sticky-job.ts';

/**
 * Sums updates to a few rows of a large table, with the same result for any number of threads.
 * In one run, each chunk adds into slots of its own through a `RowWriter`. In the next, each row's
 * one owner sums its slots in chunk order through a `RowMerger`.
 */
export interface RowUpdates {
  readonly width: number;
  readonly slotsPerChunk: number;
  /** A row of `width` values for each slot. */
  readonly values: Float32Array;
  /** The table row of each slot. */
  readonly slotRows: Int32Array;
  readonly slotCounts: Int32Array;
  /** Four lists of slots for each thread's merger. */
  readonly lists: Int32Array;
}

export function createRowUpdates(
  arena: Arena,
  shape: { chunks: number; slotsPerChunk: number; width: number; threads: number },
): RowUpdates {
  const { chunks, slotsPerChunk, width, threads } = shape;
  const slots = chunks * slotsPerChunk;
  return {
    width,
    slotsPerChunk,
    values: arena.float32(slots * width),
    slotRows: arena.int32(slots),
    slotCounts: arena.int32(chunks),
    lists: arena.int32(4 * slots * threads),
  };
}

/** One thread's way of handing out a chunk's slots: `open`, `slotOf` each row, `seal`, then add. */
export class RowWriter {
  readonly #updates: RowUpdates;
  readonly #slots: RowMap;
  #chunk = 0;
  #nextSlot = 0;

  constructor(updates: RowUpdates) {
    this.#updates = updates;
    this.#slots = new RowMap(updates.slotsPerChunk);
  }

  open(chunk: number): void {
    this.#slots.clear(this.#updates.slotsPerChunk);
    this.#chunk = chunk;
    this.#nextSlot = chunk * this.#updates.slotsPerChunk;
  }

  /** The row of `updates.values` that collects this chunk's updates to `row`. */
  slotOf(row: number): number {
    const slot = this.#slots.claim(row, this.#nextSlot);
    if (slot === this.#nextSlot) this.#updates.slotRows[this.#nextSlot++] = row;
    return slot;
  }

  /** Zeroes the slots handed out, and returns their table rows. */
  seal(): Int32Array {
    const { values, slotRows, slotCounts, slotsPerChunk, width } = this.#updates;
    const first = this.#chunk * slotsPerChunk;
    slotCounts[this.#chunk] = this.#nextSlot - first;
    clear(values, first * width, this.#nextSlot * width);
    return slotRows.subarray(first, this.#nextSlot);
  }
}

const NO_OWNER = -1;

/**
 * One thread's way of summing the chunks' slots for its share of the rows. A row that one thread of a
 * `StickyJob` met alone is in that thread's share, so that it stays in one core's cache.
 */
export class RowMerger {
  /** After `merge`: the share's different rows, and the slot that holds each one's sum. */
  readonly rows: Int32Array;
  readonly slots: Int32Array;
  readonly #repeats: Int32Array;
  readonly #firstSeen: Int32Array;
  readonly #updates: RowUpdates;
  readonly #seen: RowMap;
  /** For the first slot of each row, the share that the row is in. */
  readonly #owners: Int32Array;

  constructor(updates: RowUpdates, thread: number) {
    const { length } = updates.slotRows;
    const list = (index: number) =>
      updates.lists.subarray((4 * thread + index) * length, (4 * thread + index + 1) * length);
    this.rows = list(0);
    this.slots = list(1);
    this.#repeats = list(2);
    this.#firstSeen = list(3);
    this.#updates = updates;
    this.#seen = new RowMap(length);
    this.#owners = new Int32Array(length);
  }

  /** Sums the first `chunks` chunks for share `share` of `shares`, and returns its number of rows. */
  merge(chunks: number, share: number, shares: number): number {
    const { values, slotRows, slotCounts, slotsPerChunk, width } = this.#updates;
    const { rows, slots } = this;
    const [owners, repeats, firstSeen] = [this.#owners, this.#repeats, this.#firstSeen];
    const allRepeats = this.#findOwners(chunks, shares);
    let repeatCount = 0;
    // Each is written and then kept or not, as a branch would often be mispredicted.
    for (let i = 0; i < allRepeats; i++) {
      repeats[repeatCount] = repeats[i];
      firstSeen[repeatCount] = firstSeen[i];
      repeatCount += Number(owners[firstSeen[i]] === share);
    }
    addRows(values, firstSeen, values, repeats, repeatCount, width);
    let count = 0;
    for (let chunk = 0; chunk < chunks; chunk++) {
      const end = chunk * slotsPerChunk + slotCounts[chunk];
      for (let slot = chunk * slotsPerChunk; slot < end; slot++) {
        rows[count] = slotRows[slot];
        slots[count] = slot;
        count += Number(owners[slot] === share);
      }
    }
    return count;
  }

  /** Also lists each slot whose row an earlier one has, and returns the number of those. */
  #findOwners(chunks: number, shares: number): number {
    const { slotRows, slotCounts, slotsPerChunk } = this.#updates;
    const [owners, seen] = [this.#owners, this.#seen];
    let slotCount = 0;
    for (let chunk = 0; chunk < chunks; chunk++) slotCount += slotCounts[chunk];
    seen.clear(slotCount);
    let repeatCount = 0;
    for (let chunk = 0, writer = 0; chunk < chunks; chunk++) {
      while (chunk >= firstChunkOf(writer + 1, shares, chunks)) writer++;
      const end = chunk * slotsPerChunk + slotCounts[chunk];
      for (let slot = chunk * slotsPerChunk; slot < end; slot++) {
        const row = slotRows[slot];
        const first = seen.claim(row, slot);
        owners[slot] = writer;
        if (first === slot) continue;
        owners[slot] = NO_OWNER;
        this.#firstSeen[repeatCount] = first;
        this.#repeats[repeatCount++] = slot;
        if (owners[first] !== writer)
          owners[first] = ((Math.imul(row, 0x85ebca6b) >>> 16) * shares) >>> 16;
      }
    }
    return repeatCount;
  }
}
