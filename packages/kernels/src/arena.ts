import type { Matrix } from '@driftgraph/core';
import { allocate, release, type TypedArrayClass } from './heap.ts';

/**
 * Owns arrays in the kernels' memory, and frees them together. Copy results out before that.
 *
 * @example using arena = new Arena(); const table = arena.copyMatrix(start);
 */
export class Arena implements Disposable {
  readonly #cleanUps: (() => void)[] = [];

  /** Zeros of the given length, or a copy of the given values. */
  float32(values: number | ArrayLike<number>): Float32Array {
    return this.#array<Float32Array>(Float32Array, values);
  }

  /** Zeros of the given length, or a copy of the given values. */
  int32(values: number | ArrayLike<number>): Int32Array {
    return this.#array<Int32Array>(Int32Array, values);
  }

  matrix(rows: number, columns: number): Matrix {
    return { rows, columns, data: this.float32(rows * columns) };
  }

  copyMatrix({ rows, columns, data }: Matrix): Matrix {
    return { rows, columns, data: this.float32(data) };
  }

  /** Ties something else, such as a job, to this arena's lifetime. */
  adopt<T extends Disposable>(resource: T): T {
    this.#cleanUps.push(() => resource[Symbol.dispose]());
    return resource;
  }

  [Symbol.dispose](): void {
    for (const cleanUp of this.#cleanUps.splice(0).reverse()) cleanUp();
  }

  #array<T extends Float32Array | Int32Array>(
    Type: TypedArrayClass<T>,
    values: number | ArrayLike<number>,
  ): T {
    const blank = typeof values === 'number';
    const array = allocate(Type, blank ? values : values.length, blank);
    if (!blank) array.set(values);
    this.#cleanUps.push(() => release(array));
    return array;
  }
}
