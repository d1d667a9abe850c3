import { counted } from '@driftgraph/core';
import { graphFromColumns, type TemporalGraph } from '@driftgraph/temporal-graph';
import { columnsFor, nameColumn, namesAmong, nameTimeColumns } from '../columns/given-columns.ts';
import { firstNamed, WEIGHTS } from '../columns/names.ts';
import { hasDecimalIds, idReader } from '../nodes/numeric-ids.ts';
import type { ColumnName, FirstFile, Source, TimedOptions, TimeLayout } from '../options.ts';
import { withTable } from '../table/open-table.ts';
import type { Table } from '../table/table.ts';
import { FeatureColumns } from '../values/feature-columns.ts';
import { TimeColumn } from '../values/time-column.ts';
import { quoteSome } from '../wording.ts';
import { type EventColumns, findEventColumns, findNamedWeight } from './event-columns.ts';
import { checkLaterFile } from './later-file.ts';
import { NodeColumns, separateSides, sidesOverlap } from './node-columns.ts';
import { WeightColumn } from './weight-column.ts';

export interface EventOptions extends TimedOptions {
  /** The source, the target, the time and perhaps a weight. The time may be `date+time`. */
  columns?: readonly ColumnName[];
  /** Columns of numbers that describe each event. A range is `5-8`, or `5-` for all that follow. */
  eventFeatures?: readonly ColumnName[];
  /** Makes sources and targets different nodes, called `user:ID` and `item:ID`. */
  twoSided?: boolean;
  directed?: boolean;
}

export interface LoadedEvents {
  readonly graph: TemporalGraph;
  /** JSON that can be passed back as options, to read more events of the same kind. */
  readonly layout: EventOptions & TimeLayout & { first: FirstFile };
  /** Sentences for the user on what was chosen or left out. */
  readonly notes: string[];
  /** How many rows `skipBadRows` left out. */
  readonly skippedRows: number;
}

async function readRows(table: Table, columns: EventColumns, options: EventOptions) {
  const { source, target, weight } = columns;
  const nodes = new NodeColumns();
  const times = new TimeColumn(table, columns.time, options);
  const weights = weight === undefined ? undefined : new WeightColumn(weight, options.decimal);
  const features = columns.features.length
    ? new FeatureColumns(table, columns.features, options.decimal)
    : undefined;
  const readId = idReader(table, [source, target], options);
  const isRecord = table.delimiter === undefined;

  await table.forEachRow((row) => {
    const from = readId(row.cells[source]);
    const to = readId(row.cells[target]);
    if (!from || !to) return { column: from ? target : source, fault: 'marks a missing id' };
    const problem = times.push(row) ?? weights?.pushRow(row, isRecord) ?? features?.push(row);
    if (problem) {
      times.values.truncate(nodes.length);
      weights?.truncate(nodes.length);
    } else nodes.push(from, to, row);
    return problem;
  });
  return {
    ...times.finish(table),
    pairs: nodes.finish(table),
    weights: weights?.finishWeights(table, !!options.columns),
    eventFeatures: features?.finish(),
  };
}

function describeChoice(table: Table, columns: EventColumns, isWeighted: boolean): string {
  const { source, target, time, weight, features } = columns;
  const name = (column: number) => table.describeColumn(column);
  const parts = [`source is ${name(source)}`, `target ${name(target)}`];
  parts.push(`time ${time.map(name).join(' with ')}`);
  if (isWeighted && weight !== undefined) parts.push(`weight ${name(weight)}`);
  if (features.length > 0)
    parts.push(`and ${counted(features.length, 'feature')} from ${name(features[0])} on`);
  const used = new Set([source, target, ...time, weight, ...features]);
  const unused = table.header?.filter((header, column) => header !== '' && !used.has(column)) ?? [];
  return `${parts.join(', ')}.${unused.length > 0 ? ` Not used: ${quoteSome(unused)}.` : ''}`;
}

async function readTable(table: Table, given: EventOptions) {
  const options = { ...given, columns: columnsFor(table, given) };
  const keysAtFirst = table.header?.length ?? 0;
  const columns = await findEventColumns(table, options);
  if (given.first && !given.columns) await checkLaterFile(table, given.first, columns);
  const taken = [columns.source, columns.target, ...columns.time];
  const lacksWeights = (columns.weight ?? (await findNamedWeight(table, taken))) === undefined;
  const { pairs, layout: timeLayout, ...values } = await readRows(table, columns, options);
  if (!given.columns) {
    if (lacksWeights && firstNamed(table.header?.slice(keysAtFirst) ?? [], WEIGHTS) >= 0) {
      throw table.refuse('only later records have a weight. Give the first record one too.');
    }
    table.notes.unshift(`${table.name}: ${describeChoice(table, columns, !!values.weights)}`);
  }
  const mayHaveSides = options.twoSided === undefined && columns.hasTwoKinds;
  const twoSided = options.twoSided ?? (mayHaveSides && sidesOverlap(pairs));
  if (twoSided && !options.twoSided) {
    table.note(
      'users and items share ids but are different nodes, so they are called user:ID and item:ID.',
    );
  }

  const name = (column: number) => nameColumn(table, column);
  const weight = values.weights && columns.weight !== undefined ? [name(columns.weight)] : [];
  const { encoding, delimiter, comments, decimal, directed = false } = options;
  const layout = {
    first: {
      columns: [
        name(columns.source),
        name(columns.target),
        nameTimeColumns(table, columns.time),
        ...weight,
      ],
      width: table.width,
      lacksWeights,
      sidesApart: mayHaveSides && !twoSided,
    },
    header: table.header,
    decimalIds: options.decimalIds ?? hasDecimalIds(pairs.ids),
    eventFeatures: columns.features.map(name),
    ...timeLayout,
    decimal: timeLayout.decimal ?? decimal,
    twoSided,
    directed,
    encoding,
    delimiter,
    comments,
  };
  const { notes, skippedRows } = table;
  const events = { ...(twoSided ? separateSides(pairs) : pairs), ...values, directed };
  return { events, layout: JSON.parse(JSON.stringify(layout)), notes, skippedRows };
}

/** Reads events as `readEvents` does, and says how. */
export async function loadEvents(
  source: Source,
  options: EventOptions = {},
): Promise<LoadedEvents> {
  const kind = {
    noun: 'event',
    leastWidth: 3,
    names: namesAmong(options.columns ?? options.first?.columns),
    header: options.header,
  };
  const { events, ...account } = await withTable(source, kind, options, (table) =>
    readTable(table, options),
  );
  return { graph: graphFromColumns(events), ...account };
}

/**
 * Reads a log of events: delimited text, JSON Lines or Parquet, gzipped or not, or records.
 *
 * @example const graph = await readEvents('calls.csv')
 * @example const graph = await readEvents([{ from: 'ann', to: 'bo', date: '2024-03-01' }])
 */
export async function readEvents(
  source: Source,
  options: EventOptions = {},
): Promise<TemporalGraph> {
  return (await loadEvents(source, options)).graph;
}
