/** Stands for a typed array in packed JSON. `at` counts bytes from the end of the JSON. */
export interface ColumnPlace {
  readonly column: 'Int8Array' | 'Int16Array' | 'Int32Array' | 'Float64Array';
  readonly at: number;
  readonly bytes: number;
}

/**
 * A copy with each column changed. Unlike JSON's replacer it passes over a long list of anything
 * else, such as the ids, at a glance.
 */
export function mapColumns<Column>(
  value: unknown,
  isColumn: (value: unknown) => value is Column,
  change: (column: Column) => unknown,
): unknown {
  if (isColumn(value)) return change(value);
  if (Array.isArray(value)) return isColumn(value[0]) ? value.map(change) : value;
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, part]) => [name, mapColumns(part, isColumn, change)]),
  );
}
