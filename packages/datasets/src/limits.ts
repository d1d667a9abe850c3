/** In characters, for one line or one quoted value. */
export const LONGEST_LINE: number = 2 ** 22;

export const MOST_COLUMNS: number = 2 ** 16;

/** Of events or facts in one input. */
export const MOST_ROWS = 200_000_000;

/** Of numbers in a table of features. */
export const MOST_VALUES: number = 2 ** 30;
