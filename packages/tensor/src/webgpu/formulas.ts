import type { Operation } from '@driftgraph/kernels';

/** The kernels' element-wise operations, in WGSL. `at` is the place in the output. */
const FORMULAS: Record<Operation, string> = {
  copy: 'a',
  abs: 'abs(a)',
  sqrt: 'sqrt(a)',
  rsqrt: 'inverseSqrt(a)',
  log: 'log(a)',
  log1p: 'log1p(a)',
  softplus: 'select(a, 0, a < 0) + log1p(exp(-abs(a)))',
  sigmoid: '1 / (1 + exp(select(-a, 80, a < -80)))',
  // Some drivers' own overflows.
  tanh: 'select(tanh(a), sign(a), abs(a) > 10)',
  add: 'a + b',
  subtract: 'a - b',
  multiply: 'a * b',
  divide: 'a / b',
  maximum: 'max(a, b)',
  minimum: 'min(a, b)',
  squaredDifference: '(a - b) * (a - b)',
  expDifference: 'exp(a - b)',
  greater: 'f32(a > b)',
  greaterEqual: 'f32(a >= b)',
  equal: 'f32(a == b)',
  sigmoidSlope: 'a * b * (1 - b)',
  tanhSlope: 'a * (1 - b * b)',
  select: 'select(b, c, a == 0)',
  clip: 'select(select(a, b, a < b), c, a > c)',
  multiplyThree: 'a * b * c',
  multiplyAdd: 'a * b + c',
  scaledDifference: 'a * (b - c)',
  lerp: 'a + c * (b - a)',
  leak: 'select(b * c, b, a > 0)',
  wave: `b * sin(a + ${2 * Math.PI} * c)`,
  dropout: 'select(0, a / (1 - b), draw(4 * at, bitcast<u32>(c)) >= b)',
};

export const CODES = Object.fromEntries(
  Object.keys(FORMULAS).map((name, code) => [name, code]),
) as Record<Operation, number>;

const cases = Object.values(FORMULAS).map((value, code) => `case ${code}: { return ${value}; }`);

export const EVALUATE: string = /* wgsl */ `
fn log1p(x: f32) -> f32 {
  let z = x / (2 + x);
  let series = 2 * z * (1 + z * z * (1.0 / 3 + z * z * (0.2 + z * z / 7)));
  return select(log(1 + x), series, abs(x) < 0.25);
}
// The same number in [0, 1) as the kernels draw.
fn draw(position: u32, key: u32) -> f32 {
  var bits = (position * 0x9e3779b9) ^ key;
  bits = (bits ^ (bits >> 16)) * 0x21f0aaad;
  bits = (bits ^ (bits >> 15)) * 0x735a2d97;
  return f32(bits >> 9) / ${2 ** 23};
}
fn evaluate(operation: u32, a: f32, b: f32, c: f32, at: u32) -> f32 {
  switch (operation) { ${cases.join('\n')} default: { return 0; } }
}`;
