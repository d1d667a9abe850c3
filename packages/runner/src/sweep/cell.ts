import { createHash } from 'node:crypto';
import { InputError } from '@driftgraph/core';
import * as v from 'valibot';
import manifest from '../../package.json' with { type: 'json' };
import { BACKBONE_NAMES } from '../backbones.ts';

export type Setting = string | number | boolean;
export type CellOptions = Record<string, Setting | Setting[] | Record<string, Setting>>;

/** One run of a sweep, as plain data. Its paths are relative to a data folder. */
export interface Cell {
  readonly command: 'cluster' | 'links' | 'forecast';
  readonly files: { path: string; labels?: string; features?: string };
  readonly options: CellOptions;
  readonly seed: number;
}

/** What a finished cell measured, by name. */
export type Measures = Record<string, number>;

const setting = v.union([v.string(), v.number(), v.boolean()]);
const whole = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const columns = v.array(v.union([v.string(), v.number()]));
const amount = v.pipe(v.number(), v.minValue(0));

// Every option is listed, so that a cell can name no file to read or write beyond its `files`.
const COMMON = {
  columns,
  encoding: v.string(),
  delimiter: v.string(),
  comments: v.string(),
  decimal: v.string(),
  dateOrder: v.string(),
  timeFormat: v.string(),
  skipBadRows: v.boolean(),
  preset: v.picklist(['default', 'paper']),
  epochs: whole,
  batchSize: whole,
  learningRate: amount,
  dimensions: whole,
};
const BACKBONE = {
  ...COMMON,
  directed: v.boolean(),
  twoSided: v.boolean(),
  lists: v.string(),
  eventFeatures: columns,
  backbone: v.string(),
  backboneOptions: v.record(v.string(), setting),
  history: whole,
  negatives: whole,
  order: v.picklist(['time', 'shuffled']),
};
const OPTIONS = {
  cluster: {
    ...BACKBONE,
    clusters: v.union([whole, v.literal('auto')]),
    level: whole,
    drift: v.boolean(),
    scoreEmbedding: v.boolean(),
    nodeWeight: amount,
    batchWeight: amount,
  },
  links: {
    ...BACKBONE,
    randomStart: v.boolean(),
    candidates: v.union([whole, v.literal('all')]),
    horizon: whole,
    split: v.array(amount),
  },
  forecast: {
    ...COMMON,
    task: v.picklist(['relation', 'entity']),
    every: v.union([amount, v.string()]),
    without: v.array(v.string()),
    clusters: whole,
    window: whole,
    layers: whole,
    kernels: whole,
    fusion: amount,
    smoothness: amount,
  },
};

const path = v.pipe(v.string(), v.nonEmpty());
const cellSchema = v.strictObject({
  command: v.picklist(['cluster', 'links', 'forecast']),
  files: v.strictObject({ path, labels: v.optional(path), features: v.optional(path) }),
  options: v.looseObject({}),
  seed: whole,
});

/** Returns `value` if it fits the schema. The message names the first place where it does not. */
export function checkShape<T>(
  name: string,
  schema: v.GenericSchema<unknown, T>,
  value: unknown,
): T {
  const result = v.safeParse(schema, value, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const place = v.getDotPath(issue);
  const fault =
    issue.expected === 'never'
      ? 'is not known here'
      : issue.input === undefined
        ? 'is missing'
        : `cannot be ${issue.received}${issue.expected ? ` (expected ${issue.expected})` : ''}`;
  throw new InputError(`${name}: ${place ? `"${place}"` : 'it'} ${fault}.`);
}

export function checkCell(name: string, value: unknown): Cell {
  const { command, files, options, seed } = checkShape(name, cellSchema, value);
  if (files.features !== undefined && command !== 'cluster') {
    throw new InputError(`${name}: only cluster takes "features".`);
  }
  const schema = v.partial(v.strictObject(OPTIONS[command]));
  return { command, files, options: checkShape(name, schema, options) as CellOptions, seed };
}

export function checkMeasures(value: unknown): Measures {
  return checkShape('A result', v.record(v.string(), v.number()), value);
}

/** The path of the user's own backbone, if the cell has one. */
export function moduleOf({ options: { backbone } }: Cell): string | undefined {
  return typeof backbone === 'string' && !BACKBONE_NAMES.includes(backbone) ? backbone : undefined;
}

export const VERSION: string = manifest.version;

const withSortedKeys = (_: string, value: unknown) =>
  value?.constructor === Object
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;

/**
 * A hash of what decides a cell's result: its data's content, options, seed, and our version. The
 * path of the user's own backbone follows it.
 */
export function keyOf(cell: Cell, digests: Record<string, string>): string {
  const { command, options, seed } = cell;
  const text = JSON.stringify([VERSION, command, digests, options, seed], withSortedKeys);
  const hash = createHash('sha256').update(text).digest('hex').slice(0, 32);
  return moduleOf(cell) === undefined ? hash : `${hash} ${moduleOf(cell)}`;
}

export const moduleInKey = (key: string): string | undefined => / (.*)/s.exec(key)?.[1];
