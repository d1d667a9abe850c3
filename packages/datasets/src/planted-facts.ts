import { checkInteger, checkNumber, Random } from '@driftgraph/core';
import { type Facts, factsFromColumns } from '@driftgraph/temporal-graph';

export interface PlantedFactOptions {
  /** Default 60. */
  entities?: number;
  /** Default 8. */
  relations?: number;
  /** Default 4. */
  blocs?: number;
  /** At the times 0, 1, 2 and so on. Default 30. */
  snapshots?: number;
  /** Default 40. */
  factsPerSnapshot?: number;
  /** The share of facts drawn uniformly at random. Default 0.1. */
  noise?: number;
  seed?: number;
}

/** Of the facts that are not noise. */
const REPLY_SHARE = 0.4;
const WITHIN_BLOC_SHARE = 0.7;

/**
 * Facts with something to forecast. Entity `e` is in bloc e mod `blocs`, and mostly acts within it.
 * A new fact's relation follows from its two blocs. A reply turns round a fact of the snapshot
 * before, with the next relation.
 */
export function plantedFacts(options: PlantedFactOptions = {}): Facts {
  const entities = checkInteger('entities', options.entities ?? 60, 2);
  const kinds = checkInteger('relations', options.relations ?? 8);
  const blocs = checkInteger('blocs', options.blocs ?? Math.min(4, entities), 1, entities);
  const size = checkInteger('factsPerSnapshot', options.factsPerSnapshot ?? 40);
  const count = size * checkInteger('snapshots', options.snapshots ?? 30);
  const noise = checkNumber('noise', options.noise ?? 0.1, 0, 1);
  const random = new Random(options.seed);
  const [subjects, relations, objects, times] = [0, 1, 2, 3].map(() => new Int32Array(count));

  const draw = (time: number): number[] => {
    const [subject, other] = [random.below(entities), random.below(entities)];
    if (random.next() < noise) return [subject, random.below(kinds), other];
    if (time > 0 && random.next() < REPLY_SHARE) {
      const earlier = (time - 1) * size + random.below(size);
      return [objects[earlier], (relations[earlier] + 1) % kinds, subjects[earlier]];
    }
    const bloc = subject % blocs;
    const ally = bloc + blocs * random.below(Math.ceil((entities - bloc) / blocs));
    const object = random.next() < WITHIN_BLOC_SHARE ? ally : other;
    return [subject, (bloc + blocs * (object % blocs)) % kinds, object];
  };
  for (let fact = 0; fact < count; fact++) {
    times[fact] = Math.floor(fact / size);
    [subjects[fact], relations[fact], objects[fact]] = draw(times[fact]);
  }
  const names = (prefix: string, length: number) =>
    Array.from({ length }, (_, index) => `${prefix}${index}`);
  const [entityNames, relationNames] = [names('e', entities), names('r', kinds)];
  return factsFromColumns({ entityNames, relationNames, subjects, relations, objects, times });
}
