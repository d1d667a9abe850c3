import { rowAddress } from './rows';

const MEAN_RATE: f32 = 0.1;
const SQUARE_RATE: f32 = 0.001;
const EPSILON: f32 = 1e-8;

export function adamRows(
  values: usize,
  means: usize,
  squares: usize,
  rows: usize,
  gradients: usize,
  gradientRows: usize,
  count: i32,
  width: usize,
  stepSize: f32,
): void {
  const rowBytes = width << 2;
  const meanRate = f32x4.splat(MEAN_RATE);
  const squareRate = f32x4.splat(SQUARE_RATE);
  const epsilon = f32x4.splat(EPSILON);
  const stepSizes = f32x4.splat(stepSize);
  for (let i = 0; i < count; i++) {
    let from = rowAddress(gradients, gradientRows, i, rowBytes);
    let at = rowAddress(0, rows, i, rowBytes);
    const end = at + rowBytes;
    for (; at + 16 <= end; at += 16, from += 16) {
      const gradient = v128.load(from);
      let mean = v128.load(means + at);
      let square = v128.load(squares + at);
      mean = f32x4.add(mean, f32x4.mul(meanRate, f32x4.sub(gradient, mean)));
      const squareChange = f32x4.sub(f32x4.mul(gradient, gradient), square);
      square = f32x4.add(square, f32x4.mul(squareRate, squareChange));
      const step = f32x4.div(f32x4.mul(stepSizes, mean), f32x4.add(f32x4.sqrt(square), epsilon));
      v128.store(means + at, mean);
      v128.store(squares + at, square);
      v128.store(values + at, f32x4.sub(v128.load(values + at), step));
    }
    for (; at < end; at += 4, from += 4) {
      const gradient = load<f32>(from);
      let mean = load<f32>(means + at);
      let square = load<f32>(squares + at);
      mean += MEAN_RATE * (gradient - mean);
      square += SQUARE_RATE * (gradient * gradient - square);
      store<f32>(means + at, mean);
      store<f32>(squares + at, square);
      store<f32>(
        values + at,
        load<f32>(values + at) - (stepSize * mean) / (sqrt(square) + EPSILON),
      );
    }
  }
}
