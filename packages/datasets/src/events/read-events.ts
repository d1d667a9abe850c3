import { checkOptions, counted, type OptionNames, selectRows } from '@driftgraph/core';
import { openEndedPause, perform, quietPause } from '@driftgraph/core/internal';
import type { TemporalGraph } from '@driftgraph/temporal-graph';
import { buildGraph } from '@driftgraph/temporal-graph/internal';
import { columnsFor, findReading, saveReading, withTimedTable } from '../columns/find-reading.ts';
import { nameColumn } from '../columns/given-columns.ts';
import { firstNamed, WEIGHTS } from '../columns/names.ts';
import { timesIn } from '../columns/profile.ts';
import { columnsOf, describeReading, type Reading } from '../columns/reading.ts';
import { refuseIfTooLarge } from '../limits.ts';
import { noteOddIds, restoreIds } from '../nodes/ids.ts';
import { hasDecimalIds, idReader } from '../nodes/numeric-ids.ts';
import { TIMED_OPTIONS } from '../option-names.ts';
import type {
  ColumnName,
  FirstFile,
  KeptRows,
  Source,
  TimedOptions,
  TimeLayout,
} from '../options.ts';
import type { Row } from '../table/row.ts';
import type { Problem, Table } from '../table/table.ts';
import { FeatureColumns } from '../values/feature-columns.ts';
import { TimeColumn } from '../values/time-column.ts';
import { quoteSome } from '../wording.ts';
import {
  checkLaterFile,
  findGivenFeatures,
  findNamedFeatures,
  findUnusedWeight,
} from './extra-columns.ts';
import { expandLists } from './lists.ts';
import { NodeColumns } from './node-columns.ts';
import { hasTwoSides, separateSides } from './sides.ts';
import { WeightColumn } from './weight-column.ts';

export interface EventOptions extends TimedOptions {
  /** Columns of numbers that describe each event. A range is `5-8`, or `5-` for all that follow. */
  eventFeatures?: readonly ColumnName[];
  /** The characters that separate several ids in one cell, or `none`. */
  lists?: string;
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
  /** With `keepRows`. */
  readonly rows?: KeptRows;
}

/** About how often sorting visits each event, which sets the pace of its progress. */
const SORTING_VISITS = 10;

async function readRows(table: Table, reading: Reading, features: number[], options: EventOptions) {
  const { source, target, time, weight } = reading;
  const { decimal, keepRows } = options;
  const nodes = new NodeColumns();
  const [when] = time;
  const hasSets = table.sample.some(({ cells }) => /^<?\[.*\d.*[\])]>?$/.test(cells[when] ?? ''));
  const times = new TimeColumn(table, time, options);
  const weights = weight === undefined ? undefined : new WeightColumn(weight, decimal);
  const values = features.length > 0 ? new FeatureColumns(table, features, decimal) : undefined;
  const readId = idReader(table, [source, target], options);
  const isRecord = table.delimiter === undefined;
  const cells: string[][] = [];

  const read = (row: Row): Problem | undefined => {
    const from = readId(row.cells[source]);
    const to = readId(row.cells[target]);
    if (!from || !to) return { column: from ? target : source, fault: 'marks a missing id' };
    const problem = times.push(row) ?? weights?.pushRow(row, isRecord) ?? values?.push(row);
    if (problem) {
      times.values.truncate(nodes.length);
      weights?.truncate(nodes.length);
      return problem;
    }
    nodes.push(from, to, row);
    if (keepRows) cells.push(row.cells);
    return undefined;
  };
  const areIntervals = /interval/i.test(table.header?.[when] ?? '');
  const readSet = (row: Row) =>
    timesIn(row.cells[when] ?? '', areIntervals)
      .map((text) => read({ ...row, cells: Object.assign([...row.cells], { [when]: text }) }))
      .find(Boolean);
  await table.forEachRow(hasSets ? readSet : read);
  const pairs = nodes.finish(table);
  return {
    ...times.finish(table),
    pairs: { ...pairs, ids: restoreIds(table, pairs.ids) },
    weights: weights?.finishWeights(table, !!columnsFor(table, options)),
    eventFeatures: values?.finish(),
    cells,
  };
}

/** As `readRows`, with an event for each member of a list. */
async function readMembers(...given: Parameters<typeof readRows>) {
  const [table, , , { lists }] = given;
  const read = await readRows(...given);
  const expanded = expandLists(table, read.pairs, lists);
  if (!expanded) return { ...read, lists };
  const { times, weights, eventFeatures, cells } = read;
  const { pairs, rows, separators } = expanded;
  return {
    pairs,
    layout: read.layout,
    lists: separators,
    times: Float64Array.from(rows, (row) => times[row]),
    weights: weights && Float32Array.from(rows, (row) => weights[row]),
    eventFeatures: eventFeatures && selectRows(eventFeatures, rows),
    cells: cells.length > 0 ? Array.from(rows, (row) => cells[row]) : cells,
  };
}

function describeChoice(table: Table, reading: Reading, features: number[]): string {
  const from = table.describeColumn(features[0]);
  const more =
    features.length > 0 ? `, and ${counted(features.length, 'feature')} from ${from} on` : '';
  const used = new Set([...columnsOf(reading), ...features]);
  const unused = table.header?.filter((name, column) => name !== '' && !used.has(column)) ?? [];
  const rest = unused.length > 0 ? ` Not used: ${quoteSome(unused)}.` : '';
  return `${table.name}: ${describeReading(table, reading)}${more}.${rest}`;
}

async function readTable(table: Table, options: EventOptions) {
  const { first, columns, directed = false } = options;
  const pause = quietPause(options.signal);
  const given = options.eventFeatures && findGivenFeatures(table, options.eventFeatures, options);
  const found = await findReading(table, options, given?.length);
  const keysAtFirst = table.header?.length;
  const features = given ?? findNamedFeatures(table, columnsOf(found));
  if (first && !columns) checkLaterFile(table, first, found);
  const lacksWeights = (found.weight ?? findUnusedWeight(table, found)) === undefined;
  const {
    pairs,
    layout: timeLayout,
    lists,
    cells,
    ...values
  } = await readMembers(table, found, features, options);
  const reading = values.weights ? found : { ...found, weight: undefined };
  if (!columns) {
    if (lacksWeights && firstNamed(table.header?.slice(keysAtFirst) ?? [], WEIGHTS) >= 0) {
      throw table.refuse('only later records have a weight. Give the first record one too.');
    }
    table.notes.unshift(describeChoice(table, reading, features));
  }
  await pause(0);
  noteOddIds(table, pairs.ids);
  await pause(0);
  const twoSided = options.twoSided ?? (await perform(hasTwoSides(table, reading, pairs), pause));
  if (twoSided && !options.twoSided) {
    table.note(
      'users and items share ids but are different nodes, so they are called user:ID and item:ID.',
    );
  }

  const saved = saveReading(table, reading, options);
  const { header, notes, skippedRows } = table;
  const layout = {
    ...saved,
    first: {
      ...saved.first,
      lacksWeights,
      sidesApart: options.twoSided === undefined && reading.kinds === 2 && !twoSided,
      features: header && features.map((column) => header[column] ?? ''),
    },
    decimalIds: options.decimalIds ?? hasDecimalIds(pairs.ids),
    eventFeatures: features.map((column) => nameColumn(table, column)),
    ...timeLayout,
    decimal: timeLayout.decimal ?? options.decimal,
    ...{ lists, twoSided, directed },
  };
  const events = { ...(twoSided ? separateSides(pairs) : pairs), ...values, directed };
  const spell = (nodes: Int32Array) => Array.from(nodes, (node) => events.ids[node]);
  const rows = options.keepRows && {
    rows: {
      header,
      cells,
      subjects: spell(events.sources),
      objects: spell(events.targets),
      times: values.times,
    },
  };
  return { events, layout: JSON.parse(JSON.stringify(layout)), notes, skippedRows, ...rows };
}

export const EVENT_OPTIONS: OptionNames<EventOptions> = {
  ...TIMED_OPTIONS,
  eventFeatures: true,
  lists: true,
  twoSided: ['bipartite'],
  directed: true,
};

/** Reads events as `readEvents` does, and says how. */
export function loadEvents(source: Source, options: EventOptions = {}): Promise<LoadedEvents> {
  return withTimedTable(source, 'event', options, (table) => readTable(table, options))
    .then(async ({ events, ...account }) => {
      const pause = openEndedPause(options, 'sorting', SORTING_VISITS * events.times.length);
      return { graph: await perform(buildGraph(events), pause), ...account };
    })
    .catch(refuseIfTooLarge);
}

/**
 * Reads a log of events: delimited text, JSON or Parquet, gzipped or not, or records.
 *
 * @example const graph = await readEvents('calls.csv')
 * @example const graph = await readEvents([{ from: 'ann', to: 'bo', date: '2024-03-01' }])
 */
export async function readEvents(
  source: Source,
  options: EventOptions = {},
): Promise<TemporalGraph> {
  checkOptions('readEvents', options, EVENT_OPTIONS);
  return (await loadEvents(source, options)).graph;
}
