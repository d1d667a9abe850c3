import { largestOf } from '../blocks/partition.ts';
import { idsFor } from './keep-ids.ts';
import type { WindowResult } from './window.ts';

/** The same window in a graph that has gained nodes. */
export function widenResult(
  { assignments, confidence, changes }: WindowResult,
  nodeCount: number,
): WindowResult {
  const wider = {
    assignments: new Int32Array(nodeCount).fill(-1),
    confidence: new Float32Array(nodeCount),
    changes,
  };
  wider.assignments.set(assignments);
  wider.confidence.set(confidence);
  return wider;
}

function endToEnd(results: readonly WindowResult[], nodeCount: number) {
  const labels = new Int32Array(results.length * nodeCount).fill(-1);
  for (const [window, { assignments }] of results.entries())
    labels.set(assignments, window * nodeCount);
  return { labels, count: largestOf(labels) + 1 };
}

/** A new fit's windows under the ids of an earlier one, whose first window is now the `skipped`th. */
export function renameResults(
  earlier: readonly WindowResult[],
  results: readonly WindowResult[],
  skipped: number,
): WindowResult[] {
  const nodeCount = results[0].assignments.length;
  const aligned = [...results.slice(skipped), ...results.slice(0, skipped)];
  const ids = idsFor(endToEnd(earlier, nodeCount), endToEnd(aligned, nodeCount)).labels;
  const rename = (id: number) => (id < 0 ? id : ids[id]);
  return results.map(({ assignments, confidence, changes }) => ({
    assignments: assignments.map(rename),
    confidence,
    changes: changes.map((change) => ({
      ...change,
      from: change.from.map(rename),
      to: change.to.map(rename),
    })),
  }));
}
