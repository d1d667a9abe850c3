/** Every count is kept at this many half-lives. */
export const SCALES = 6;
/** An event's weight falls as this power of its age, which suits logs of all kinds. */
const EXPONENT = 0.6;
const GAMMA_OF_EXPONENT = 1.489;
const SHORTEST_HALF_LIFE = 0.5;
const FINE_BITS = 10;
/** Smaller factors would lead to subnormal numbers, which are slow. */
const LEAST_FACTOR = 1e-15;

/** How counts fade with their age in steps. The half-lives run from half a step to twice `steps`. */
export class Forgetting {
  /** The sum of the scales' counts, weighted by these, follows the power law. */
  readonly powerWeights: Float64Array;
  /** What is left after some steps is the product of a row of each table. */
  readonly fine: Float64Array;
  readonly coarse: Float64Array;

  constructor(steps: number) {
    const ratio = ((2 * Math.max(steps, 16)) / SHORTEST_HALF_LIFE) ** (1 / (SCALES - 1));
    const rates = new Float64Array(SCALES).map(
      (_, k) => Math.LN2 / SHORTEST_HALF_LIFE / ratio ** k,
    );
    const table = (rows: number, stride: number) =>
      new Float64Array(rows * SCALES).map((_, at) => {
        const factor = Math.exp(-rates[at % SCALES] * stride * Math.floor(at / SCALES));
        return factor < LEAST_FACTOR ? 0 : factor;
      });
    this.powerWeights = rates.map(
      (rate) => (rate ** EXPONENT * Math.log(ratio)) / GAMMA_OF_EXPONENT,
    );
    this.fine = table(1 << FINE_BITS, 1);
    this.coarse = table(((32 * steps) >> FINE_BITS) + 2, 1 << FINE_BITS);
  }

  fineRow(age: number): number {
    return SCALES * (age & ((1 << FINE_BITS) - 1));
  }

  coarseRow(age: number): number {
    return Math.min(SCALES * (age >> FINE_BITS), this.coarse.length - SCALES);
  }
}
