import { counted, InputError } from '@driftgraph/core';
import { readLabelsOrTimeline, type TableOptions } from '@driftgraph/datasets';
import { type ClusteringScores, scoreClustering } from '@driftgraph/eval';
import type { RunContext } from './run-context.ts';
import { isRunFile } from './run-folder.ts';

type Labelling = ReadonlyMap<string, string | number>;

export interface Scores extends ClusteringScores {
  /** How many nodes had both a cluster and a label, summed over any windows. */
  scored: number;
  /** For timelines: each window that was scored. The other figures are the means of these. */
  windows?: (Scores & { window: number })[];
}

/** Scores the nodes that both name, if there are any. */
export function scoreLabelling(predicted: Labelling, truth: Labelling): Scores | undefined {
  const classes: (string | number)[] = [];
  const clusters: (string | number)[] = [];
  for (const [id, cluster] of predicted) {
    const label = truth.get(id);
    if (label === undefined) continue;
    classes.push(label);
    clusters.push(cluster);
  }
  const scored = classes.length;
  return scored > 0 ? { ...scoreClustering(classes, clusters), scored } : undefined;
}

/** The mean over windows. A single labelling, on either side, stands for every window. */
export function scoreTimeline(
  predicted: Labelling | Labelling[],
  truth: Labelling | Labelling[],
): Scores | undefined {
  const count = Math.max(
    ...[predicted, truth].map((side) => (Array.isArray(side) ? side.length : 0)),
  );
  const windows = Array.from({ length: count }).flatMap((_, window) => {
    const [found, known] = [predicted, truth].map((side) =>
      Array.isArray(side) ? side[window] : side,
    );
    const scores = found && known && scoreLabelling(found, known);
    return scores ? [{ window, ...scores }] : [];
  });
  if (windows.length === 0) return undefined;
  const sum = (name: keyof ClusteringScores | 'scored') =>
    windows.reduce((total, window) => total + window[name], 0);
  const [acc, nmi, ami, ari, f1] = (['acc', 'nmi', 'ami', 'ari', 'f1'] as const).map(
    (name) => sum(name) / windows.length,
  );
  return { acc, nmi, ami, ari, f1, scored: sum('scored'), windows };
}

const countRows = (side: Labelling | Labelling[]) =>
  [side].flat().reduce((sum, labelling) => sum + labelling.size, 0);

/** Compares two files, each of labels or a timeline, on the nodes that both name. */
export async function scoreFiles(
  predictedPath: string,
  truthPath: string,
  options: TableOptions = {},
  { onNote }: RunContext = {},
): Promise<Scores> {
  const read = async (path: string) =>
    readLabelsOrTimeline(path, { ...((await isRunFile(path)) ? {} : options), onNote });
  const [predicted, truth] = [await read(predictedPath), await read(truthPath)];
  const scores =
    Array.isArray(predicted) || Array.isArray(truth)
      ? scoreTimeline(predicted, truth)
      : scoreLabelling(predicted, truth);
  if (!scores) throw new InputError(`${predictedPath} and ${truthPath} have no node in common.`);
  if (Array.isArray(predicted) && Array.isArray(truth) && predicted.length !== truth.length) {
    onNote?.(
      `${predictedPath} has ${counted(predicted.length, 'window')} and ${truthPath} has ${truth.length}. They are paired by number.`,
    );
  }
  for (const [path, side] of [
    [predictedPath, predicted],
    [truthPath, truth],
  ] as const) {
    const unscored = countRows(side) - scores.scored;
    if (unscored > 0) onNote?.(`Rows of ${path} with no match, and so no score: ${unscored}.`);
  }
  return scores;
}
