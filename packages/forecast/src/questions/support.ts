import {
  buildHistoryIndex,
  type Facts,
  type HistoryIndex,
  TemporalGraph,
} from '@driftgraph/temporal-graph';
import type { Triple } from '../predictor.ts';

/** An event has no relation. */
export interface NamedTriple {
  readonly subject: string;
  readonly relation?: string;
  readonly object: string;
}

export interface NamedFact extends NamedTriple {
  readonly time: number;
}

export interface Support {
  /** At how many times the forecast event itself has happened. */
  readonly occurrences: number;
  /** A few past events: the forecast one itself first, then related ones, each kind latest first. */
  readonly support: NamedFact[];
}

const MOST_SHOWN = 3;
/** How far back in each end's events the loosely related ones are sought. */
const MOST_READ = 1024;

export function nameTriple({ entityNames, relationNames }: Facts, triple: Triple): NamedTriple {
  const [subject, object] = [entityNames[triple.subject], entityNames[triple.object]];
  const relation = relationNames[triple.relation];
  return relation ? { subject, relation, object } : { subject, object };
}

/** Finds the past facts behind a forecast, among those of its two ends alone. */
export class Evidence {
  readonly #facts: Facts;
  readonly #undirected: boolean;
  readonly #index: HistoryIndex;

  constructor(facts: Facts, undirected: boolean) {
    const { entityNames: ids, subjects: sources, objects: targets, times } = facts;
    this.#facts = facts;
    this.#undirected = undirected;
    this.#index = buildHistoryIndex(
      new TemporalGraph({ ids, sources, targets, times, directed: false }),
    );
  }

  find({ subject, relation, object }: Triple): Support {
    const { subjects, relations, objects, times } = this.#facts;
    const { offsets, neighbours, events } = this.#index;
    const countOf = (entity: number) => offsets[entity + 1] - offsets[entity];
    const [near, far] = countOf(subject) <= countOf(object) ? [subject, object] : [object, subject];
    const [same, ofPair, ofEnds]: number[][] = [[], [], []];
    for (let at = offsets[near + 1] - 1; at >= offsets[near]; at--) {
      if (neighbours[at] !== far) continue;
      const fact = events[at];
      const isSame =
        relations[fact] === relation && (this.#undirected || subjects[fact] === subject);
      if (!isSame) ofPair.push(fact);
      else if (times[fact] !== times[same[same.length - 1]]) same.push(fact);
    }
    for (const [end, other, column] of [
      [subject, object, subjects],
      [object, subject, objects],
    ] as const) {
      const from = Math.max(offsets[end], offsets[end + 1] - MOST_READ);
      for (let at = offsets[end + 1] - 1, taken = 0; at >= from && taken < MOST_SHOWN; at--) {
        const fact = events[at];
        if (neighbours[at] === other || relations[fact] !== relation) continue;
        if (!this.#undirected && column[fact] !== end) continue;
        ofEnds.push(fact);
        taken++;
      }
    }
    const shown = new Map<string, NamedFact>();
    for (const fact of same.concat(
      ofPair,
      ofEnds.sort((a, b) => b - a),
    )) {
      if (shown.size === MOST_SHOWN) break;
      const triple = { subject: subjects[fact], relation: relations[fact], object: objects[fact] };
      const key = `${Object.values(triple)} ${times[fact]}`;
      shown.set(key, { ...nameTriple(this.#facts, triple), time: times[fact] });
    }
    return { occurrences: same.length, support: [...shown.values()] };
  }
}
