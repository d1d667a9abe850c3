import { nameColumn, nameTimeColumns } from '../columns/given-columns.ts';
import type { FirstFile } from '../options.ts';
import type { Table } from '../table/table.ts';
import { findNamedWeight } from './event-columns.ts';
import type { EventOrder } from './guess-order.ts';

/** Refuses a file in which the first file's columns would miss a weight, or take it for the time. */
export async function checkLaterFile(
  table: Table,
  first: FirstFile,
  { source, target, time }: EventOrder,
): Promise<void> {
  if (!table.hasOwnNames && table.width > first.width) {
    throw table.refuse(
      `there are ${table.width} columns and no header, but the first file had ${first.width}. Name the source, the target, the time and any weight with --columns.`,
    );
  }
  const weight = await findNamedWeight(table, [source, target, ...time]);
  if (weight === undefined || !first.lacksWeights) return;
  const names = [
    nameColumn(table, source),
    nameColumn(table, target),
    nameTimeColumns(table, time),
  ];
  throw table.refuse(
    `${table.describeColumn(weight)} has weights, but the first file had none. To use them, cluster all of the events again. To leave them out, pass --columns ${names}.`,
  );
}
