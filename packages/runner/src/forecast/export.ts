import { createPacer, InputError, type Matrix, rowOf } from '@driftgraph/core';
import type { SnapshotMemberships } from '@driftgraph/decrl';
import { encodeNpy } from '@driftgraph/store';
import type { RunContext } from '../run-context.ts';
import type { OutputOptions } from '../run-folder.ts';
import { tableInPieces } from '../table-pieces.ts';
import { latestBlocs, leadingTo } from './blocs.ts';
import {
  claimBeside,
  type ForecasterOptions,
  openForecaster,
  timeWriter,
} from './saved-forecaster.ts';

const FILES = ['entities.csv', 'entities.npy', 'relations.csv', 'relations.npy', 'memberships.csv'];

export interface ExportOptions extends ForecasterOptions, OutputOptions {
  out: string;
  /** Memberships for every entity at every snapshot, not only for those with an event in it. */
  allEntities?: boolean;
}

export interface ExportSummary {
  entities: number;
  clusters: number;
  snapshots: number;
  files: string[];
}

const tableAndNames = (
  kind: string,
  { rows, columns, data }: Matrix,
  names: readonly string[],
) => ({
  [`${kind}.npy`]: encodeNpy({ shape: [rows, columns], data }),
  [`${kind}.csv`]: tableInPieces(['row', 'name'], rows, (row) => [row, names[row]]),
});

/** Writes the embeddings and the soft memberships of the model in a run folder. */
export async function runExport(
  path: string,
  options: ExportOptions,
  context: RunContext = {},
): Promise<ExportSummary> {
  const folder = await claimBeside(options, FILES);
  const { model, layout } = await openForecaster(path, options, context);
  if (!('settings' in model)) {
    throw new InputError(
      `${path} is a model of a log of events, which has no embeddings or blocs. Use cluster for those.`,
    );
  }
  const { entityNames, relationNames } = model.facts;
  const { clusters } = model.settings;
  const embeddings = await model.embeddings(options);
  const pace = createPacer(context);
  const found: SnapshotMemberships[] = [];
  const entities = options.allEntities ? entityNames : undefined;
  for await (const snapshot of model.memberships({ ...options, entities })) {
    await pace({
      phase: 'memberships',
      done: found.push(snapshot),
      total: model.snapshotCount,
    });
  }
  const blocs = await latestBlocs(model, options);
  const snapshots = blocs ? leadingTo(blocs, found) : found;

  const writeTime = timeWriter(layout);
  const columns = Array.from({ length: clusters }, (_, cluster) => `cluster${cluster}`);
  let [snapshot, firstRow] = [0, 0];
  const membershipAt = (row: number) => {
    while (row - firstRow >= snapshots[snapshot].entities.length) {
      firstRow += snapshots[snapshot++].entities.length;
    }
    const { time, entities, memberships } = snapshots[snapshot];
    const shares = [...rowOf(memberships, row - firstRow)];
    const rounded = shares.map((share) => Math.round(share * 1e4) / 1e4);
    const likeliest = shares.indexOf(Math.max(...shares));
    return [writeTime(time), entityNames[entities[row - firstRow]], likeliest, ...rounded];
  };
  const rows = snapshots.reduce((sum, { entities }) => sum + entities.length, 0);
  const results = {
    entities: entityNames.length,
    clusters,
    snapshots: snapshots.length,
    files: FILES,
  };
  await folder?.write(
    {
      ...tableAndNames('entities', embeddings.entities, entityNames),
      ...tableAndNames('relations', embeddings.relations, relationNames),
      'memberships.csv': tableInPieces(
        ['time', 'entity', 'cluster', ...columns],
        rows,
        membershipAt,
      ),
    },
    { command: 'forecast export', input: path, options, results },
  );
  return results;
}
