// The element-wise operations. Both AssemblyScript and TypeScript read this.

// Of a:
export const copy = 0;
export const abs = 1;
export const sqrt = 2;
export const rsqrt = 3;
export const log = 4;
export const log1p = 5;
export const softplus = 6;
export const sigmoid = 7;
export const tanh = 8;

// Of a and b:
export const add = 9;
export const subtract = 10;
export const multiply = 11;
export const divide = 12;
/** Folds by maximum, where all but `minimum` fold by sum. */
export const maximum = 13;
export const minimum = 14;
export const squaredDifference = 15;
/** exp(a − b) */
export const expDifference = 16;
/** Comparisons give 1 or 0. */
export const greater = 17;
export const greaterEqual = 18;
export const equal = 19;
/** a × b × (1 − b) */
export const sigmoidSlope = 20;
/** a × (1 − b²) */
export const tanhSlope = 21;

// Of a, b and c:
/** a ≠ 0 ? b : c */
export const select = 22;
/** a, kept from b to c */
export const clip = 23;
/** a × b × c */
export const multiplyThree = 24;
/** a × b + c */
export const multiplyAdd = 25;
/** a × (b − c) */
export const scaledDifference = 26;
/** a + c × (b − a) */
export const lerp = 27;
/** a > 0 ? b : b × c */
export const leak = 28;
/** b × sin(a + 2πc) */
export const wave = 29;
/** 0 with probability b, otherwise a / (1 − b). The position in the output and the key c decide. */
export const dropout = 30;
