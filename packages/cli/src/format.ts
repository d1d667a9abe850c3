/** What could move the cursor, retitle the window or reverse the text: all but the line feed. */
const CONTROL = /(?!\n)[\p{Cc}\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/gu;

const escaped = (character: string) =>
  `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Text that a terminal only shows. The escapes are JSON's too, so JSON keeps its meaning. */
export function harmless(text: string): string {
  return text.replace(CONTROL, escaped);
}

/** 0.5 as `50.0%`. */
export function formatPercent(fraction: number): string {
  return `${(100 * fraction).toFixed(1)}%`;
}

export function formatSeconds(seconds: number): string {
  if (seconds < 60) return `${seconds.toFixed(seconds < 10 ? 2 : 1)} s`;
  return `${Math.floor(seconds / 60)} min ${Math.floor(seconds % 60)} s`;
}

/** Rows as aligned columns. A column of numbers, under any heading, is aligned to the right. */
export function formatColumns(rows: readonly (readonly (string | number)[])[]): string {
  const cells = rows.map((row) =>
    row.map((cell) => harmless(String(cell)).replace(/\n/g, escaped)),
  );
  const widths: number[] = [];
  const numeric: boolean[] = [];
  cells.forEach((row, line) => {
    row.forEach((cell, column) => {
      widths[column] = Math.max(widths[column] ?? 0, cell.length);
      if (line > 0) numeric[column] = (numeric[column] ?? true) && /^[-\d.,%]*$/.test(cell);
    });
  });
  const pad = (cell: string, column: number) =>
    numeric[column] ? cell.padStart(widths[column]) : cell.padEnd(widths[column]);
  return cells.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}

const SCORE_NAMES = ['acc', 'nmi', 'ami', 'ari', 'f1'] as const;

/** Clustering scores on one line. */
export function formatScores(scores: Record<(typeof SCORE_NAMES)[number], number>): string {
  return SCORE_NAMES.map((name) => `${name.toUpperCase()} ${formatPercent(scores[name])}`).join(
    '  ',
  );
}
