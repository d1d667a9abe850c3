import { formatCount } from '@driftgraph/core';
import { ascending, descending } from 'd3-array';
import type { ComponentChildren, VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { formatNumber } from '../../format.ts';
import type { Rows } from '../../profile/tables.ts';
import { saveCsv } from '../downloads.tsx';
import { createSearch } from '../search.ts';

export interface Column<Row> {
  readonly title: string;
  /** What is sorted by and downloaded, and shown if there is no `show`. */
  readonly value: (row: Row) => string | number;
  readonly show?: (row: Row) => ComponentChildren;
  /** `wide` is left out on a phone, and `file` is only downloaded. */
  readonly kind?: 'number' | 'wide' | 'number wide' | 'file';
}

interface ListProps<Row> {
  /** Names the list for a screen reader, and its download. */
  readonly title: string;
  readonly rows: readonly Row[];
  /** `false` stands for a column that this data does not have. */
  readonly columns: readonly (Column<Row> | false | undefined)[];
  /** The text to search. Without it, there is no search. */
  readonly textOf?: (row: Row) => string;
  /** The download, where it is not just the columns. */
  readonly fileOf?: (rows: readonly Row[]) => Rows;
  readonly firstRows?: number;
  readonly hasHeader?: boolean;
}

const plain = (value: string | number) => (typeof value === 'string' ? value : formatNumber(value));

/** A table that can be searched, sorted, lengthened and downloaded whole. */
export function List<Row>(props: ListProps<Row>): VNode {
  const { title, rows, textOf, fileOf, firstRows = 10, hasHeader = true } = props;
  const columns = props.columns.filter((column) => !!column);
  const visible = columns.filter(({ kind }) => kind !== 'file');
  const [query, setQuery] = useState('');
  const [order, setOrder] = useState<{ by: number; isFalling: boolean }>();
  const [length, setLength] = useState(firstRows);
  const search = useMemo(() => textOf && createSearch(rows, textOf), [rows]);
  const found = useMemo(() => {
    const matches = search?.(query) ?? rows;
    if (!order) return matches;
    const [{ value }, compare] = [visible[order.by], order.isFalling ? descending : ascending];
    return matches.toSorted((a, b) => compare(value(a), value(b)));
  }, [rows, query, order]);
  const file = (): Rows =>
    fileOf?.(found) ?? {
      header: columns.map((column) => column.title),
      rowCount: found.length,
      rowAt: (row) => columns.map(({ value }) => value(found[row]) ?? ''),
    };
  const sortBy = (by: number) => {
    const isFalling = order?.by === by ? !order.isFalling : !!visible[by].kind?.includes('number');
    setOrder({ by, isFalling });
  };
  const direction = order?.isFalling ? 'descending' : 'ascending';
  return (
    <div class="list">
      {search && (rows.length > firstRows || query) && (
        <input
          type="search"
          aria-label={`Search: ${title}`}
          placeholder="Search this list"
          value={query}
          onInput={(event) => setQuery(event.currentTarget.value)}
        />
      )}
      <div class="rows">
        <table aria-label={title}>
          {hasHeader && (
            <thead>
              <tr>
                {visible.map((column, at) => (
                  <th class={column.kind} aria-sort={order?.by === at ? direction : undefined}>
                    {column.title && (
                      <button type="button" onClick={() => sortBy(at)}>
                        {column.title}
                      </button>
                    )}
                  </th>
                ))}
              </tr>
            </thead>
          )}
          <tbody>
            {found.slice(0, length).map((row) => (
              <tr>
                {visible.map(({ kind, show, value }) => (
                  <td class={kind}>{show ? show(row) : plain(value(row))}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <p class="tools">
        <span class="quiet" role="status">
          {found.length === 0 && 'None'}
          {found.length > firstRows &&
            `${formatCount(Math.min(length, found.length))} of ${formatCount(found.length)}`}
        </span>
        {found.length > firstRows && (
          <button
            type="button"
            onClick={() => setLength(length < found.length ? 4 * length : firstRows)}
          >
            {length < found.length ? 'Show more' : 'Show fewer'}
          </button>
        )}
        <button type="button" aria-label={`CSV: ${title}`} onClick={() => saveCsv(title, file())}>
          CSV
        </button>
      </p>
    </div>
  );
}
