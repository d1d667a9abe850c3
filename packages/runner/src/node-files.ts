import { counted, formatCount, InputError, type Matrix } from '@driftgraph/core';
import { inSpans, perform, quietPause } from '@driftgraph/core/internal';
import {
  hasDecimalIds,
  readLabels,
  readNodeFeatures,
  type TableOptions,
} from '@driftgraph/datasets';
import { TemporalGraph } from '@driftgraph/temporal-graph';
import type { RunContext } from './run-context.ts';
import { isRunFile } from './run-folder.ts';

/** Files that describe the nodes of a log of events. */
export interface NodeFileOptions extends Pick<TableOptions, 'encoding' | 'skipBadRows'> {
  /** A file of true labels. They only score the finished result. */
  labels?: string;
  /** A table, word2vec text or `.npy` file with a row of numbers for each node. */
  features?: string;
}

/** Reads any labels, and checks before the work that they name some of the nodes. */
export async function readLabelsFor(
  ids: readonly string[],
  { labels: path, encoding, skipBadRows }: NodeFileOptions,
  { onNote, signal }: RunContext,
): Promise<Map<string, string> | undefined> {
  if (path === undefined) return undefined;
  const reading = (await isRunFile(path)) ? {} : { encoding, skipBadRows };
  const decimalIds = hasDecimalIds(ids);
  const labels = await readLabels(path, { ...reading, decimalIds, onNote, signal });
  let labelled = 0;
  const countLabelled = (first: number, end: number) => {
    for (let node = first; node < end; node++) if (labels.has(ids[node])) labelled++;
  };
  await perform(inSpans(ids.length, countLabelled), quietPause(signal));
  if (labelled === 0) {
    const [first] = labels.keys();
    throw new InputError(
      `${path} labels none of the nodes: it has ids such as "${first}", and the events such as "${ids[0]}".`,
    );
  }
  if (labelled < ids.length) {
    onNote?.(
      `${path} labels ${formatCount(labelled)} of the ${counted(ids.length, 'node')}. Only those are scored.`,
    );
  }
  if (labelled < labels.size) {
    onNote?.(`Labels in ${path} for nodes with no events: ${labels.size - labelled}.`);
  }
  return labels;
}

export type NamedRows = Matrix & { readonly names?: string[] };

/** A row from the file, if there is one, for each of the graph's nodes. */
export async function readRowsFor(
  graph: TemporalGraph,
  path: string | undefined,
  { encoding, skipBadRows }: NodeFileOptions,
  { onNote, signal }: RunContext,
  savedNames?: string[],
): Promise<NamedRows | undefined> {
  if (path === undefined) return undefined;
  const reading = (await isRunFile(path)) ? {} : { encoding, skipBadRows };
  return readNodeFeatures(path, graph, { ...reading, savedNames, onNote, signal });
}

/** The graph with any node features that the options name. */
export async function withFeatures(
  graph: TemporalGraph,
  options: NodeFileOptions,
  context: RunContext,
  savedNames?: string[],
): Promise<TemporalGraph> {
  const nodeFeatures = await readRowsFor(graph, options.features, options, context, savedNames);
  return nodeFeatures ? new TemporalGraph({ ...graph, nodeFeatures }) : graph;
}
