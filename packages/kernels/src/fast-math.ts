// Math.exp and Math.log are calls into the runtime that cost as much as three dot products.
// These are inlined, and right to about 1e-9, which is finer than float32.

const STEPS = 32;
const EXP_LIMIT = 32;
const EXP_TABLE = Float64Array.from({ length: 2 * EXP_LIMIT * STEPS + 1 }, (_, step) =>
  Math.exp(step / STEPS - EXP_LIMIT),
);

export function fastExp(x: number): number {
  if (!(x > -EXP_LIMIT && x < EXP_LIMIT)) return Math.exp(x);
  const step = ((x + EXP_LIMIT) * STEPS + 0.5) | 0;
  const rest = x + EXP_LIMIT - step / STEPS;
  return EXP_TABLE[step] * (1 + rest + rest * rest * (0.5 + rest * (1 / 6)));
}

const LOG_LIMIT = 64;
const LOG_TABLE = Float64Array.from({ length: LOG_LIMIT * STEPS + 1 }, (_, step) =>
  Math.log(step / STEPS),
);

/** Fast from 1 to 64, where ln(1 + …) mostly falls. */
export function fastLog(x: number): number {
  if (!(x >= 1 && x < LOG_LIMIT)) return Math.log(x);
  const step = (x * STEPS + 0.5) | 0;
  const rest = (x * STEPS) / step - 1;
  return LOG_TABLE[step] + rest + rest * rest * (-0.5 + rest * (1 / 3 - rest * 0.25));
}
