import { sumOf } from '../blocks/network.ts';
import type { Partition } from '../blocks/partition.ts';
import type { Cells } from './cells.ts';
import { countFlows, type Flow } from './flows.ts';

/** A flow is joint if it has this many nodes, and this share of one of its two communities. */
const FEWEST_JOINT = 3;
const LEAST_JOINT_SHARE = 1 / 3;
/** These many imagined jumps pull the rate of a step towards that of all steps. */
const PRIOR_JUMPS = 2;

/** How nodes get from one cell to their next: they stay, go with much of their community, or jump alone. */
export interface Transitions {
  /** For each step, the jumps that a node may be expected to have made by then. */
  readonly jumps: Float64Array;
  /** For each step, the joint flows into it out of each community, as in a merge or a split. */
  readonly joint: readonly Map<number, Flow[]>[];
}

export function estimateTransitions(
  { stepCount, offsets, steps, nodes, byStep }: Cells,
  { labels }: Partition,
): Transitions {
  const joint = Array.from({ length: stepCount }, () => new Map<number, Flow[]>());
  const [seen, chances] = [new Float64Array(stepCount), new Float64Array(stepCount)];
  const [before, after] = [new Int32Array(offsets.length), new Int32Array(offsets.length)];
  for (let step = 0, first = 0, end = 0; step < stepCount; step++, first = end) {
    while (end < byStep.length && steps[byStep[end]] === step) end++;
    let count = 0;
    for (let i = first; i < end; i++) {
      const cell = byStep[i];
      if (cell === 0 || nodes[cell - 1] !== nodes[cell]) continue;
      chances[step] += step - steps[cell - 1];
      before[count] = labels[cell - 1];
      after[count++] = labels[cell];
    }
    for (const flow of countFlows(before.subarray(0, count), after.subarray(0, count))) {
      if (flow.from === flow.to) continue;
      if (
        flow.nodes <
        Math.max(FEWEST_JOINT, LEAST_JOINT_SHARE * Math.min(flow.fromTotal, flow.toTotal))
      )
        seen[step] += flow.nodes;
      else joint[step].set(flow.from, [...(joint[step].get(flow.from) ?? []), flow]);
    }
  }
  // As if one more node had been seen, and had jumped once.
  const overall = (sumOf(seen) + 1) / (sumOf(chances) + stepCount + 1);
  let expected = 0;
  const jumps = seen.map((count, step) => {
    expected += (count + PRIOR_JUMPS) / (chances[step] + PRIOR_JUMPS / overall);
    return expected;
  });
  return { jumps, joint };
}
