import type { Work } from '@driftgraph/core/internal';
import type { Events } from '../report.ts';
import { type Ends, inEventsOf, type Span } from './spans.ts';

/** By community id. An event has two ends, and each carries its whole weight. */
export interface Cohesion {
  /** The weight at its members' ends. */
  readonly strength: Float64Array;
  /** The part of that whose other end is a member too. */
  readonly inside: Float64Array;
  /** The same if, in each span, every node kept its weight sent and received but drew partners at random. */
  readonly insideByChance: Float64Array;
}

export function* cohesionOf(
  { directed, weights }: Events,
  spans: readonly Span[],
  { from, to }: Ends,
  idCount: number,
): Work<Cohesion> {
  const [strength, inside, insideByChance, sent, received] = Array.from(
    { length: 5 },
    () => new Float64Array(idCount),
  );
  for (const span of spans) {
    yield* inEventsOf(span, (first, end) => {
      for (let event = first; event < end; event++) {
        if (from[event] < 0 || to[event] < 0) continue;
        const weight = weights ? weights[event] : 1;
        sent[from[event]] += weight;
        received[to[event]] += weight;
        if (from[event] === to[event]) inside[from[event]] += 2 * weight;
      }
    });
    const total = sent.reduce((sum, weight) => sum + weight, 0);
    for (let id = 0; id < idCount && total > 0; id++) {
      const both = sent[id] + received[id];
      strength[id] += both;
      insideByChance[id] += (2 * (directed ? sent[id] * received[id] : (both / 2) ** 2)) / total;
      sent[id] = received[id] = 0;
    }
  }
  return { strength, inside, insideByChance };
}
