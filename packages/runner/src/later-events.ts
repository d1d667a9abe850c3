import { InputError } from '@driftgraph/core';
import { type EventOptions, sidesOverlap } from '@driftgraph/datasets';
import { mergeGraphs, type TemporalGraph } from '@driftgraph/temporal-graph';
import { readEventFile } from './event-file.ts';
import type { RunContext } from './run-context.ts';
import { readWithLayout } from './saved-layout.ts';

export function checkUnchanged(name: string, fitted: unknown, given: unknown): void {
  if (given === undefined || given === fitted) return;
  throw new InputError(
    `The model was fitted with ${name} ${fitted}, which an update cannot change.`,
  );
}

/** In one file, a user and an item with the same id would have been named apart. */
function checkSidesApart(path: string, known: TemporalGraph, more: TemporalGraph): void {
  if (sidesOverlap(known) || !sidesOverlap(mergeGraphs(known, more).graph)) return;
  throw new InputError(
    `With ${path}, a user and an item have the same id, as none had in the model. Cluster again with --two-sided to keep them apart, or pass --no-two-sided to make them one node.`,
  );
}

/** Reads new events for a saved model, as its first file was read. */
export async function readLaterEvents(
  path: string,
  known: TemporalGraph,
  layout: EventOptions | undefined,
  options: EventOptions,
  context: RunContext,
): Promise<TemporalGraph> {
  checkUnchanged('directed', known.directed, options.directed);
  checkUnchanged('twoSided', layout?.twoSided ?? options.twoSided, options.twoSided);
  const { graph } = await readWithLayout(
    (file, read) => readEventFile(file, read, context),
    path,
    layout,
    options,
  );
  if (layout?.first?.sidesApart && options.twoSided === undefined)
    checkSidesApart(path, known, graph);
  return graph;
}
