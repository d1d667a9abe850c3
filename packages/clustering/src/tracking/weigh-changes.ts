import type { WeighedChange } from './change-confidence.ts';
import { withConfidence } from './change-confidence.ts';
import { probabilityOf } from './change-test.ts';
import { findChanges } from './life-cycle.ts';
import type { WindowResult } from './window.ts';

export interface ChangeEvidence {
  /** The probability of a node's change of community, or 0 if it was only carried along. */
  ofNode(node: number): number;
  /** The log odds that a community was really absent before its birth, or after its death. */
  ofSilence(id: number, kind: 'birth' | 'death'): number;
}

type Membership = Pick<WindowResult, 'assignments' | 'confidence'>;

/** What changed between two windows, and how surely. A community that is merely seldom seen is neither born nor dies. */
export function weighChanges(
  before: Membership,
  after: Membership,
  evidence: ChangeEvidence,
): WeighedChange[] {
  const changes = withConfidence(findChanges(before.assignments, after.assignments), before, after);
  return changes.flatMap((change) => {
    const { kind, node, from, to } = change;
    if (kind === 'move') {
      const confidence = evidence.ofNode(node as number);
      return confidence > 0 ? { ...change, confidence } : [];
    }
    if (kind === 'merge' || kind === 'split') {
      // It is no surer than the best attested of the nodes that changed with it.
      const attested = before.assignments.reduce((most, id, each) => {
        const now = after.assignments[each];
        return from.includes(id) && to.includes(now) ? Math.max(most, evidence.ofNode(each)) : most;
      }, 0);
      return attested > 0 ? { ...change, confidence: Math.min(change.confidence, attested) } : [];
    }
    const logOdds = evidence.ofSilence(to[0] ?? from[0], kind);
    return logOdds > 0 ? { ...change, confidence: change.confidence * probabilityOf(logOdds) } : [];
  });
}

/** The log odds against a community's ties all missing this share of the events by chance, if it is one of so many tries. */
export const evidenceOfSilence = (ties: number, silentShare: number, tries: number): number =>
  -ties * Math.log1p(-Math.min(silentShare, 1 - Number.EPSILON)) - 2 * Math.log(tries);
