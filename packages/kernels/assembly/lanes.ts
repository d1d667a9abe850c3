/** Stores the first `count` lanes: at least one, and at most all four. */
export function storeLanes(out: usize, values: v128, count: i32): void {
  if (count >= 4) {
    v128.store(out, values);
    return;
  }
  v128.store32_lane(out, values, 0);
  if (count > 1) v128.store32_lane(out, values, 1, 4);
  if (count > 2) v128.store32_lane(out, values, 2, 8);
}
