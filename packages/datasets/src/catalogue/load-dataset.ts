import { readdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { InputError, type RunOptions } from '@driftgraph/core';
import type { FactSplits, TemporalGraph } from '@driftgraph/temporal-graph';
import { readEvents } from '../events/read-events.ts';
import { readFacts } from '../facts/read-facts.ts';
import { readLabels } from '../nodes/read-labels.ts';
import { quote } from '../wording.ts';
import { DATASETS, type DatasetInfo } from './catalogue.ts';
import { PINNED_FILES } from './pinned-files.ts';

export interface DatasetOptions extends Pick<RunOptions, 'onProgress' | 'signal'> {
  /** A folder of sets to use instead of downloading. Default `DRIFTGRAPH_DATA`. */
  folder?: string;
  /** Where downloads are kept. Default `DRIFTGRAPH_CACHE`, or `~/.cache/driftgraph`. */
  cache?: string;
  /** Stands in for `https://raw.githubusercontent.com`. Default `DRIFTGRAPH_MIRROR`. */
  mirror?: string;
}

/** A set on this machine. */
export interface DatasetLocation extends DatasetInfo {
  /** The file of events, or the folder of facts. */
  readonly path: string;
  readonly labels?: string;
}

/** A set of events has a graph, and perhaps labels. A set of facts has splits. */
export interface Dataset {
  readonly info: DatasetLocation;
  readonly graph?: TemporalGraph;
  readonly labels?: Map<string, string>;
  readonly splits?: FactSplits;
}

function infoOf(name: string): DatasetInfo {
  const info = DATASETS.find((set) => set.name === name.toLowerCase());
  if (info) return info;
  const names = DATASETS.map((set) => set.name).join(', ');
  throw new InputError(`There is no data set ${quote(name)}. The sets are ${names}.`);
}

function placesOf({ folder, cache }: DatasetOptions) {
  const { DRIFTGRAPH_DATA, DRIFTGRAPH_CACHE, XDG_CACHE_HOME } = process.env;
  return {
    local: folder ?? DRIFTGRAPH_DATA,
    cache:
      cache || DRIFTGRAPH_CACHE || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'driftgraph'),
  };
}

async function findEntry(folder: string, pattern: string): Promise<string | undefined> {
  const entries = await readdir(folder).catch(() => []);
  const entry = entries.sort().find((name) => new RegExp(`^${pattern}$`, 'i').test(name));
  return entry && join(folder, entry);
}

async function locate(info: DatasetInfo, root: string): Promise<DatasetLocation | undefined> {
  const folder = await findEntry(root, info.name);
  if (!folder) return undefined;
  const findTable = (stem: string) => findEntry(folder, `${stem}\\.(?:txt|csv|tsv)(?:\\.gz)?`);
  if (info.kind === 'facts')
    return (await findTable('train')) ? { ...info, path: folder } : undefined;
  const path = await findTable(
    `(?:${PINNED_FILES[info.name]?.events ?? info.name}|${info.name}|events)`,
  );
  return path ? { ...info, path, labels: await findTable('(?:node2label|labels)') } : undefined;
}

/** Where a set is on this machine, if it is. Nothing is downloaded. */
export async function findDataset(
  name: string,
  options: DatasetOptions = {},
): Promise<DatasetLocation | undefined> {
  const info = infoOf(name);
  const { local, cache } = placesOf(options);
  return (local && (await locate(info, local))) || locate(info, cache);
}

/** Where a set is on this machine, after downloading it if need be. */
export async function getDataset(
  name: string,
  options: DatasetOptions = {},
): Promise<DatasetLocation> {
  const found = await findDataset(name, options);
  if (found) return found;
  const info = infoOf(name);
  const { local, cache } = placesOf(options);
  const pinned = PINNED_FILES[info.name];
  const files =
    info.kind === 'facts'
      ? 'train.txt, valid.txt and test.txt'
      : `${info.name}.txt and node2label.txt`;
  if (!pinned) {
    throw new InputError(
      `${info.name} has no stable address to download from. Get it from ${info.obtainFrom}, and put ${files} in ${join(local || cache, info.name)}.`,
    );
  }
  if (local) {
    throw new InputError(
      `${join(local, info.name)} does not have ${files}. Put them there, or unset DRIFTGRAPH_DATA to download the set.`,
    );
  }
  const [{ download }, { install }] = await Promise.all([
    import('./download.ts'),
    import('./install.ts'),
  ]);
  const mirror =
    options.mirror || process.env.DRIFTGRAPH_MIRROR || 'https://raw.githubusercontent.com';
  const folder = join(cache, info.name);
  await install(await download(pinned, mirror, options), folder, info.name);
  const installed = await locate(info, cache);
  if (installed) return installed;
  throw new InputError(`${folder} exists, but does not have ${files}. Remove it, and try again.`);
}

/**
 * Reads a set of the catalogue, after downloading it if need be.
 *
 * @example const { graph, labels } = await loadDataset('school')
 * @example const { splits } = await loadDataset('icews14s')
 */
export async function loadDataset(name: string, options: DatasetOptions = {}): Promise<Dataset> {
  const info = await getDataset(name, options);
  const { signal } = options;
  if (info.kind === 'facts') return { info, splits: await readFacts(info.path, { signal }) };
  const graph = await readEvents(info.path, { signal });
  return { info, graph, labels: info.labels ? await readLabels(info.labels) : undefined };
}
