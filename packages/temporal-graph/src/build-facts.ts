import { counted, InputError } from '@driftgraph/core';
import { Facts } from './facts.ts';
import { compareIds, IdDictionary } from './id-dictionary.ts';

/** Facts in any order. The columns hold positions in the lists of names, which have no repeats. */
export interface FactColumns {
  readonly entityNames: readonly string[];
  readonly relationNames: readonly string[];
  readonly subjects: ArrayLike<number>;
  readonly relations: ArrayLike<number>;
  readonly objects: ArrayLike<number>;
  readonly times: ArrayLike<number>;
}

export interface FactRecord {
  readonly subject: string | number;
  readonly relation: string | number;
  readonly object: string | number;
  /** A Date counts as Unix seconds. */
  readonly time: number | Date;
}

function checkColumns(columns: FactColumns): void {
  const { entityNames, relationNames, subjects, relations, objects, times } = columns;
  if (times.length === 0) throw new InputError('There are no facts.');
  if ([subjects, relations, objects].some(({ length }) => length !== times.length)) {
    throw new InputError(
      `Each fact column must have ${counted(times.length, 'entry', 'entries')}, as times has.`,
    );
  }
  for (let fact = 0; fact < times.length; fact++) {
    const named =
      entityNames[subjects[fact]] !== undefined &&
      entityNames[objects[fact]] !== undefined &&
      relationNames[relations[fact]] !== undefined;
    if (!named) throw new InputError(`Fact ${fact + 1} has an entity or relation with no name.`);
    if (!Number.isFinite(times[fact])) {
      throw new InputError(`Fact ${fact + 1} has the time ${times[fact]}, not a finite number.`);
    }
  }
}

function sortNames(names: readonly string[], kept: number) {
  const order = Int32Array.from(names, (_, position) => position);
  order.subarray(kept).sort((a, b) => compareIds(names[a], names[b]));
  const renumbered = new Int32Array(names.length);
  for (let position = 0; position < names.length; position++)
    renumbered[order[position]] = position;
  return { names: Array.from(order, (position) => names[position]), renumbered };
}

/**
 * Checks and sorts the facts, and numbers entities and relations in the order of their names, so
 * that the order of the input leaves no trace. Equal lists of names get equal numbers, as the parts
 * of `FactSplits` need. The first names of each list keep their numbers, as many as `kept` says.
 */
export function factsFromColumns(
  columns: FactColumns,
  kept = { entities: 0, relations: 0 },
): Facts {
  checkColumns(columns);
  const entity = sortNames(columns.entityNames, kept.entities);
  const relation = sortNames(columns.relationNames, kept.relations);
  const { times } = columns;
  const subjects = Int32Array.from(columns.subjects).map((given) => entity.renumbered[given]);
  const objects = Int32Array.from(columns.objects).map((given) => entity.renumbered[given]);
  const relations = Int32Array.from(columns.relations).map((given) => relation.renumbered[given]);
  const order = subjects
    .map((_, fact) => fact)
    .sort(
      (a, b) =>
        times[a] - times[b] ||
        subjects[a] - subjects[b] ||
        objects[a] - objects[b] ||
        relations[a] - relations[b],
    );
  return new Facts({
    entityNames: entity.names,
    relationNames: relation.names,
    subjects: order.map((fact) => subjects[fact]),
    relations: order.map((fact) => relations[fact]),
    objects: order.map((fact) => objects[fact]),
    // Adding 0 turns −0 into 0.
    times: Float64Array.from(order).map((fact) => times[fact] + 0),
  });
}

/** @example factsFromRecords([{ subject: 'Chile', relation: 'visit', object: 'Peru', time: 1 }]) */
export function factsFromRecords(records: Iterable<FactRecord>): Facts {
  const entities = new IdDictionary();
  const kinds = new IdDictionary();
  const [subjects, relations, objects, times]: number[][] = [[], [], [], []];
  for (const { subject, relation, object, time } of records) {
    if ([subject, relation, object].some((name) => (name ?? '') === '')) {
      throw new InputError(`Fact ${times.length + 1} needs a subject, a relation and an object.`);
    }
    subjects.push(entities.add(String(subject)));
    relations.push(kinds.add(String(relation)));
    objects.push(entities.add(String(object)));
    times.push(time instanceof Date ? time.getTime() / 1000 : time);
  }
  const names = { entityNames: entities.ids, relationNames: kinds.ids };
  return factsFromColumns({ ...names, subjects, relations, objects, times });
}

/** All of the parts' facts, matched by name. The first part's names keep their numbers. */
export function joinFacts(first: Facts, ...others: Facts[]): Facts {
  const entities = new IdDictionary();
  const kinds = new IdDictionary();
  const count = others.reduce((sum, part) => sum + part.factCount, first.factCount);
  const [subjects, relations, objects] = [0, 1, 2].map(() => new Int32Array(count));
  const times = new Float64Array(count);
  let fact = 0;
  for (const part of [first, ...others]) {
    const entity = part.entityNames.map((name) => entities.add(name));
    const relation = part.relationNames.map((name) => kinds.add(name));
    times.set(part.times, fact);
    for (let own = 0; own < part.factCount; own++, fact++) {
      subjects[fact] = entity[part.subjects[own]];
      relations[fact] = relation[part.relations[own]];
      objects[fact] = entity[part.objects[own]];
    }
  }
  return factsFromColumns(
    { entityNames: entities.ids, relationNames: kinds.ids, subjects, relations, objects, times },
    { entities: first.entityCount, relations: first.relationCount },
  );
}
