const LOG_ROOT_TWO_PI = Math.log(2 * Math.PI) / 2;
const TABLE = new Float64Array(2048);
for (let n = 2; n < TABLE.length; n++) TABLE[n] = TABLE[n - 1] + Math.log(n);

/** ln n!, by Stirling's series past the table. It lies in the innermost loop of the merges. */
export function logFactorial(n: number): number {
  if (n < TABLE.length) return TABLE[n];
  return (n + 0.5) * Math.log(n) - n + LOG_ROOT_TWO_PI + 1 / (12 * n);
}
