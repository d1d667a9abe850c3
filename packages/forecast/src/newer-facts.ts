import { InputError, show } from '@driftgraph/core';
import {
  type EventRecord,
  type FactColumns,
  type FactRecord,
  type FactSplits,
  Facts,
  factsFromColumns,
  type GraphInput,
  IdDictionary,
  joinFacts,
  TemporalGraph,
} from '@driftgraph/temporal-graph';

/** Facts or events, as the readers give them or as records. */
export type Happenings =
  Facts | FactSplits | GraphInput | Iterable<Omit<FactRecord, 'relation'> & Partial<FactRecord>>;

/** A log of events as a knowledge graph with one relation, which has no name. */
export function factsOfEvents({ ids, sources, targets, times }: TemporalGraph): Facts {
  const relations = new Int32Array(times.length);
  return new Facts({
    entityNames: ids,
    relationNames: [''],
    subjects: sources,
    relations,
    objects: targets,
    times,
  });
}

function columnsOfRecords(records: Iterable<Partial<FactRecord & EventRecord>>): FactColumns {
  const [entities, kinds] = [new IdDictionary(), new IdDictionary()];
  const [subjects, relations, objects, times]: number[][] = [[], [], [], []];
  for (const record of records) {
    const { source, target, subject = source, relation = '', object = target, time } = record;
    if ((subject ?? '') === '' || (object ?? '') === '') {
      throw new InputError(
        `Record ${times.length + 1} needs a source and a target, or a subject, a relation and an object.`,
      );
    }
    subjects.push(entities.add(String(subject)));
    relations.push(kinds.add(String(relation)));
    objects.push(entities.add(String(object)));
    times.push(time instanceof Date ? time.getTime() / 1000 : (time as number));
  }
  return {
    entityNames: entities.ids,
    relationNames: kinds.ids,
    subjects,
    relations,
    objects,
    times,
  };
}

/** Columns in the order given. They must be of the model's kind: events, or facts. */
export function columnsOf(call: string, input: Happenings, model: Facts): FactColumns {
  const given = Object(input);
  let columns: FactColumns;
  if (input instanceof Facts) columns = input;
  else if (input instanceof TemporalGraph) columns = factsOfEvents(input);
  else if (given.train instanceof Facts) {
    columns = joinFacts(given.train, ...[given.valid, given.test].filter(Boolean));
  } else if (typeof input === 'object' && given[Symbol.iterator]) columns = columnsOfRecords(given);
  else
    throw new InputError(
      `${call} takes what readFacts or readEvents gives, or records, not ${show(input)}.`,
    );
  const [isOfEvents, areEvents] = [model, columns].map(({ relationNames }) =>
    relationNames.includes(''),
  );
  if (isOfEvents === areEvents || columns.times.length === 0) return columns;
  throw new InputError(
    isOfEvents
      ? `This model is of a log of events, so ${call} takes events, which have no relation.`
      : `This model is of facts, so ${call} takes facts, which each have a relation.`,
  );
}

function selectFacts(facts: Facts, isKept: (fact: number) => boolean): Facts {
  const kept = (_: number, fact: number) => isKept(fact);
  const { subjects, relations, objects, times } = facts;
  return new Facts({
    ...facts,
    subjects: subjects.filter(kept),
    relations: relations.filter(kept),
    objects: objects.filter(kept),
    times: times.filter(kept),
  });
}

/** `joined`, which starts with the model's names, without the relations that the model has no weights for. */
export function withKnownRelations(model: Facts, joined: Facts): Facts {
  const known = selectFacts(joined, (fact) => joined.relations[fact] < model.relationCount);
  return new Facts({ ...known, relationNames: model.relationNames });
}

export interface Addition {
  /** The relations that the model has no weights for. Their facts are left out. */
  readonly unknownRelations: string[];
  /** How many of the newer facts were left out for that, and how many the model had already. */
  readonly leftOut: number;
  readonly known: number;
}

/** A model's facts with newer ones. Its entities keep their numbers. */
export function addFacts(model: Facts, input: Happenings): Addition & { facts: Facts } {
  const newer = factsFromColumns(columnsOf('withFacts', input, model));
  const keyOf = (
    { entityNames, relationNames, subjects, relations, objects, times }: Facts,
    fact: number,
  ) =>
    JSON.stringify([
      entityNames[subjects[fact]],
      relationNames[relations[fact]],
      entityNames[objects[fact]],
      times[fact],
    ]);
  const overlap = model.slice(model.countBefore(newer.times[0]));
  const held = new Set(Array.from(overlap.times, (_, fact) => keyOf(overlap, fact)));
  const end = model.times[model.factCount - 1];
  const fresh = selectFacts(
    newer,
    (fact) => newer.times[fact] > end || !held.has(keyOf(newer, fact)),
  );
  const joined = joinFacts(model, fresh);
  const facts = withKnownRelations(model, joined);
  return {
    facts,
    unknownRelations: joined.relationNames.slice(model.relationCount),
    leftOut: joined.factCount - facts.factCount,
    known: newer.factCount - fresh.factCount,
  };
}
