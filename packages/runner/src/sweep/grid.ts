import { readFile } from 'node:fs/promises';
import { InputError } from '@driftgraph/core';
import * as v from 'valibot';
import { type Cell, type CellOptions, checkCell, checkShape, type Setting } from './cell.ts';

export interface GridData {
  /** Events, or facts for `forecast`. */
  path: string;
  /** For the tables. Default: the path. */
  name?: string;
  labels?: string;
  features?: string;
  /** For this data alone, such as its number of clusters. */
  options?: CellOptions;
}

/** Every data set meets every model, every combination of options and every seed. */
export interface Grid {
  /** Default `cluster`. */
  command?: Cell['command'];
  data: (string | GridData)[];
  /** Named sets of options. */
  models?: Record<string, CellOptions>;
  /** A value for every cell, or a list of values to try. */
  options?: Record<string, CellOptions[string] | CellOptions[string][]>;
  /** Default `[0]`. */
  seeds?: number[];
}

/** Where a cell stands in the grid, apart from its seed: `data`, any `model`, and varied options. */
export type Position = Record<string, Setting>;

export interface PlacedCell {
  readonly position: Position;
  readonly cell: Cell;
}

const MOST_CELLS = 10_000;
/** One value of these is itself a list. */
const LIST_OPTIONS = ['columns', 'eventFeatures', 'split', 'without'];

const optionsSchema = v.optional(v.record(v.string(), v.unknown()), {});
const text = v.optional(v.string());
const gridSchema = v.strictObject({
  command: v.optional(v.string(), 'cluster'),
  data: v.array(
    v.pipe(
      v.unknown(),
      v.transform((entry) => (typeof entry === 'string' ? { path: entry } : entry)),
      v.strictObject({
        path: v.string(),
        name: text,
        labels: text,
        features: text,
        options: optionsSchema,
      }),
    ),
  ),
  models: v.optional(v.record(v.string(), optionsSchema)),
  options: optionsSchema,
  seeds: v.optional(v.array(v.number()), [0]),
});

export async function readGrid(path: string): Promise<unknown> {
  try {
    return JSON.parse(new TextDecoder().decode(await readFile(path)));
  } catch (cause) {
    throw new InputError(`${path} cannot be read as JSON: ${(cause as Error).message}`, { cause });
  }
}

/** One way to choose along an axis: what it adds to a cell's position, options and files. */
interface Choice {
  position: Position;
  options: object;
  files?: Cell['files'];
}

function optionAxis(name: string, given: unknown): Choice[] {
  const varies = Array.isArray(given) && (!LIST_OPTIONS.includes(name) || Array.isArray(given[0]));
  if (!varies) return [{ position: {}, options: { [name]: given } }];
  return given.map((value) => ({
    position: { [name]: typeof value === 'object' ? JSON.stringify(value) : value },
    options: { [name]: value },
  }));
}

/** Checks a grid, and lists its cells. `source` names it in messages. */
export function expandGrid(source: string, value: unknown): PlacedCell[] {
  const grid = checkShape(source, gridSchema, value);
  const data: Choice[] = grid.data.map(({ name, options, ...files }) => ({
    position: { data: name ?? files.path },
    options,
    files,
  }));
  const models: Choice[] | undefined =
    grid.models &&
    Object.entries(grid.models).map(([model, options]) => ({ position: { model }, options }));
  const options = Object.entries(grid.options).map(([name, given]) => optionAxis(name, given));
  const axes = [data, ...(models ? [models] : []), ...options];

  const count = axes.reduce((product, axis) => product * axis.length, grid.seeds.length);
  if (count === 0) throw new InputError(`${source} has an empty list, and so no cells.`);
  if (count > MOST_CELLS) {
    throw new InputError(`${source} has ${count} cells, and the limit is ${MOST_CELLS}.`);
  }
  const combinations = axes.reduce<Choice[][]>(
    (sofar, axis) => sofar.flatMap((chosen) => axis.map((choice) => [...chosen, choice])),
    [[]],
  );
  const seen = new Set<string>();
  return combinations.flatMap((chosen) => {
    const position: Position = Object.assign({}, ...chosen.map((choice) => choice.position));
    const entries = chosen.flatMap((choice) => Object.entries(choice.options));
    const twice = entries.find(([name], at) => entries.findIndex(([n]) => n === name) < at);
    if (twice) throw new InputError(`${source} sets "${twice[0]}" in two places for one cell.`);
    return grid.seeds.map((seed) => {
      const place = JSON.stringify({ ...position, seed });
      if (seen.has(place)) throw new InputError(`${source} lists the cell ${place} twice.`);
      seen.add(place);
      const options = Object.fromEntries(entries);
      const cell = { command: grid.command, files: chosen[0].files, options, seed };
      return { position, cell: checkCell(source, cell) };
    });
  });
}
