/** The shape that a reduction over `axes` leaves, with those axes kept at length 1. */
export function keptShape(shape: number[], axes: number[]): number[] {
  return shape.map((length, axis) => (axes.includes(axis) ? 1 : length));
}

/** Where each piece begins, when pieces of these lengths are joined along `axis`. */
export function beginnings(lengths: number[], axis: number, rank: number): number[][] {
  let next = 0;
  return lengths.map((length) => {
    const begin = new Array<number>(rank).fill(0).with(axis, next);
    next += length;
    return begin;
  });
}
