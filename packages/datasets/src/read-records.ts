import type { Source, TableOptions } from './options.ts';
import { withTable } from './table/open-table.ts';

/** Any small table with a header line, as text. Each row has a cell for each name. */
export function readRecords(
  source: Source,
  options: TableOptions = {},
): Promise<{ header: readonly string[]; rows: string[][] }> {
  return withTable(source, { noun: 'row', leastWidth: 1 }, options, async (table) => {
    const rows: string[][] = [];
    await table.forEachRow(({ cells }) => void rows.push(cells));
    const { header = [] } = table;
    return { header, rows: rows.map((cells) => header.map((_, column) => cells[column] ?? '')) };
  });
}
