import { InputError } from '@driftgraph/core';

/** Part of a slab. Offsets and lengths count four-byte words. */
export interface Block {
  readonly slab: Slab;
  readonly offset: number;
  readonly length: number;
  /** The last batch of commands that used it. */
  batch: number;
}

export interface Slab {
  readonly id: number;
  readonly buffer: GPUBuffer;
}

/** 128 MiB, which every adapter can bind. */
const SLAB_WORDS = 2 ** 25;
const LEAST_WORDS = 64;

/**
 * Hands out parts of a few large buffers, so that few bind groups are ever made. Their lengths are
 * powers of two, so they are used again even though no two steps have the same shapes.
 */
export class Memory {
  readonly #device: GPUDevice;
  readonly #mostWords: number;
  /** By length, the latest freed last. */
  readonly #spare = new Map<number, Block[]>();
  readonly #slabs: (Slab & { used: number; readonly words: number })[] = [];

  constructor(device: GPUDevice) {
    const { maxBufferSize, maxStorageBufferBindingSize } = device.limits;
    this.#device = device;
    this.#mostWords = Math.floor(Math.min(maxBufferSize, maxStorageBufferBindingSize) / 4);
  }

  /** With `idleIn`, a block that no command of that batch has used. */
  allocate(words: number, idleIn?: number): Block {
    if (words > this.#mostWords) {
      const mebibytes = (count: number) => `${Math.ceil(count / 2 ** 18)} MiB`;
      throw new InputError(
        `A tensor needs ${mebibytes(words)}, but this WebGPU adapter allows ${mebibytes(this.#mostWords)}. Use another device, or smaller batches.`,
      );
    }
    const rounded = 2 ** (32 - Math.clz32(Math.max(words, LEAST_WORDS) - 1));
    const length = Math.min(rounded, this.#mostWords);
    const spare = this.#spare.get(length) ?? [];
    const at = spare.findLastIndex(({ batch }) => batch !== idleIn);
    if (at >= 0) return spare.splice(at, 1)[0];
    const slab =
      this.#slabs.find(({ used, words }) => used + length <= words) ?? this.#addSlab(length);
    slab.used += length;
    return { slab, offset: slab.used - length, length, batch: -1 };
  }

  release(block: Block): void {
    const spare = this.#spare.get(block.length);
    if (spare) spare.push(block);
    else this.#spare.set(block.length, [block]);
  }

  #addSlab(least: number) {
    const words = Math.max(least, SLAB_WORDS);
    const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
    const buffer = this.#device.createBuffer({ size: 4 * words, usage });
    const slab = { id: this.#slabs.length, buffer, used: 0, words };
    this.#slabs.push(slab);
    return slab;
  }
}
