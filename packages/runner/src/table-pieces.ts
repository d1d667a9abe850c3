import { formatTable } from '@driftgraph/datasets';

const ROWS_PER_PIECE = 2 ** 13;

/** A CSV table in pieces, as a large one would pass the limit on a string's length. */
export function* tableInPieces(
  header: string[],
  rowCount: number,
  rowAt: (row: number) => (string | number)[],
): Generator<string> {
  yield formatTable(header, []);
  for (let first = 0; first < rowCount; first += ROWS_PER_PIECE) {
    const length = Math.min(ROWS_PER_PIECE, rowCount - first);
    const rows = Array.from({ length }, (_, row) => rowAt(first + row));
    // An empty header is one line break.
    yield formatTable([], rows).slice(1);
  }
}
