import { formatTable } from '@driftgraph/datasets';

/** Few enough that a piece's rows are garbage before the collector would move them. */
const CELLS_PER_PIECE = 2 ** 12;

export const rounded = (share: number): number => Math.round(share * 1e4) / 1e4;

/** A CSV table in pieces, as a large one would pass the limit on a string's length. */
export function* tableInPieces(
  header: string[],
  rowCount: number,
  rowAt: (row: number) => (string | number)[],
): Generator<string> {
  yield formatTable(header, []);
  const rowsPerPiece = Math.ceil(CELLS_PER_PIECE / header.length);
  for (let first = 0; first < rowCount; first += rowsPerPiece) {
    const length = Math.min(rowsPerPiece, rowCount - first);
    const rows = Array.from({ length }, (_, row) => rowAt(first + row));
    // An empty header is one line break.
    yield formatTable([], rows).slice(1);
  }
}
