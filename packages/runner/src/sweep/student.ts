import { deviation, mean } from 'd3-array';
import { lgamma } from 'mathjs/number';

export type Interval = [low: number, high: number];

/** The regularised incomplete beta function, by its series on the side where that converges fast. */
function incompleteBeta(x: number, a: number, b: number): number {
  if (x > (a + 1) / (a + b + 2)) return 1 - incompleteBeta(1 - x, b, a);
  let sum = 0;
  for (let n = 0, term = 1; term > Number.EPSILON * sum; n++) {
    sum += term;
    term *= (x * (a + b + n)) / (a + 1 + n);
  }
  const logBeta = lgamma(a) + lgamma(b) - lgamma(a + b);
  return (Math.exp(a * Math.log(x) + b * Math.log1p(-x) - logBeta) * sum) / a;
}

/** The chance that Student's t is further from 0 than `t`. */
const twoTails = (t: number, freedom: number) =>
  incompleteBeta(freedom / (freedom + t * t), freedom / 2, 0.5);

const ERROR_RATE = 0.05;
const criticalValues: number[] = [];

function findCriticalValue(freedom: number): number {
  // It is largest, at 12.7, for one degree of freedom.
  let [low, high] = [0, 13];
  while (high - low > 1e-12) {
    const middle = (low + high) / 2;
    if (twoTails(middle, freedom) > ERROR_RATE) low = middle;
    else high = middle;
  }
  return high;
}

/**
 * Student's t-test: the mean, its 95% confidence interval, and the two-sided p-value for a true mean
 * of 0. It takes two values. Given the differences within pairs, it is the paired test.
 */
export function tTest(
  values: number[],
): { mean: number; interval: Interval; p: number } | undefined {
  const spread = deviation(values);
  if (spread === undefined) return undefined;
  const centre = mean(values) as number;
  const freedom = values.length - 1;
  const error = spread / Math.sqrt(values.length);
  criticalValues[freedom] ??= findCriticalValue(freedom);
  const margin = criticalValues[freedom] * error;
  const p = centre === 0 ? 1 : twoTails(centre / error, freedom);
  return { mean: centre, interval: [centre - margin, centre + margin], p };
}
