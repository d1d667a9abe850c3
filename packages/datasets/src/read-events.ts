import { readFile } from 'node:fs/promises';
import { gunzipSync } from 'node:zlib';
import { InputError } from '@driftgraph/core';
import { graphFromEvents, type TemporalGraph } from '@driftgraph/temporal-graph';
import { unescapeFormula } from './format-table.ts';

export interface EventOptions {
  /** Header names or 1-based positions of the source, the target and the time. */
  columns?: readonly (string | number)[];
  encoding?: string;
  dateOrder?: 'dmy' | 'mdy';
  skipBadRows?: boolean;
  directed?: boolean;
}

export interface LoadedEvents {
  readonly graph: TemporalGraph;
  /** JSON that can be passed back as options, to read more events of the same kind. */
  readonly layout: EventOptions;
  /** Sentences for the user on what was chosen or left out. */
  readonly notes: string[];
}

async function readRows(path: string): Promise<string[][]> {
  const bytes = await readFile(path).catch(() => {
    throw new InputError(`${path} cannot be read.`);
  });
  const lines = String(bytes[0] === 0x1f ? gunzipSync(bytes) : bytes).split('\n');
  return lines
    .filter((line) => /^[^#%]/.test(line))
    .map((line) =>
      line
        .trim()
        .split(/[,\s]+/)
        .map(unescapeFormula),
    );
}

export async function loadEvents(path: string, options: EventOptions = {}): Promise<LoadedEvents> {
  const rows = await readRows(path);
  const header = Number.isNaN(Number(rows[0][2])) ? rows.shift() : undefined;
  const columns = options.columns ?? [1, 2, header?.[3] === 'timestamp' ? 4 : 3];
  const [u, v, t] = columns.map((column) => Number(column) - 1);
  const events = rows.map((row) => ({ source: row[u], target: row[v], time: Number(row[t]) }));
  return { graph: graphFromEvents(events, options), layout: { ...options, columns }, notes: [] };
}

export async function readEvents(path: string, options: EventOptions = {}): Promise<TemporalGraph> {
  return (await loadEvents(path, options)).graph;
}

export async function readLabels(path: string): Promise<Map<string, string>> {
  const rows = await readRows(path);
  return new Map(rows.slice(rows[0][0] === 'node' ? 1 : 0).map(([id, label]) => [id, label]));
}

/** For each window, from 0, a Map of node id to label. */
export async function readTimeline(path: string): Promise<Map<string, string>[]> {
  const windows: Map<string, string>[] = [];
  for (const row of (await readRows(path)).slice(1)) {
    windows[Number(row[0])] ??= new Map();
    windows[Number(row[0])].set(row[row.length - 2], row[row.length - 1]);
  }
  return windows;
}
