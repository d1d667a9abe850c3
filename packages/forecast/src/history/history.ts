import { bisectLeft } from 'd3-array';
import { inverseOf, type Timeline } from '../timeline.ts';
import { Chiefs } from './chiefs.ts';
import { Forgetting } from './forgetting.ts';
import { findVocabulary, NameWords, type Vocabulary } from './name-words.ts';
import { PairIndex } from './pair-index.ts';
import { RecentLists } from './recent-lists.ts';
import { Tally } from './tally.ts';

/** What the training period fixes about how a history is kept. It is JSON. */
export interface Survey extends Vocabulary {
  readonly steps: number;
  /** The mean time between steps. */
  readonly gap: number;
  readonly eventsPerStep: number;
  /** No subject is also an object, as with users and items. */
  readonly twoSided: boolean;
}

/** Surveys the steps before `end`. */
export function takeSurvey({ graph, times, offsets }: Timeline, end: number): Survey {
  const sides = new Uint8Array(graph.nodeCount);
  for (let event = 0; event < offsets[end]; event++) sides[graph.sources[event]] |= 1 + (event & 1);
  return {
    ...findVocabulary(graph.ids.filter((_, entity) => sides[entity] > 0)),
    steps: end,
    gap: (times[end - 1] - times[0]) / (end - 1) || 1,
    eventsPerStep: offsets[end] / 2 / end,
    twoSided: !sides.includes(3),
  };
}

/** The entities that have been seen on one side, and the steps at which they arrived. */
interface Side {
  readonly entities: number[];
  readonly arrivals: number[];
  readonly has: Uint8Array;
}

/**
 * Fading counts of all that has happened, updated in constant time as events pass. An event is kept
 * from both ends: (s, r, o) is also (o, r + R, s). A *step* is a time that has an event, a *tie* is
 * a pair (s, o), a *role* is a pair (s, r), and a *triple* is a tie with a relation.
 */
export class History {
  readonly survey: Survey;
  readonly entityCount: number;
  readonly relationCount: number;
  readonly words: NameWords;
  /** How far down a list a query reads, so that its cost does not grow with the history. */
  readonly depth: number;
  /** The time of each step so far. */
  readonly times: number[] = [];
  /** Each entity's number of different partners. */
  readonly degrees: Int32Array;
  /** Some event has led from an entity to itself. */
  hasLoops = false;

  readonly ties: PairIndex = new PairIndex();
  readonly roles: PairIndex = new PairIndex();
  readonly triples: PairIndex = new PairIndex();
  /** `all` counts each event once, as thing 0. `novelty` counts an entity's first meetings. */
  readonly tallies: Record<
    'all' | 'entities' | 'novelty' | 'relations' | 'ties' | 'roles' | 'triples',
    Tally
  >;
  readonly tiesOfEntity: RecentLists = new RecentLists();
  readonly rolesOfEntity: RecentLists = new RecentLists();
  readonly rolesOfRelation: RecentLists = new RecentLists();
  readonly triplesOfTie: RecentLists = new RecentLists();
  readonly triplesOfRole: RecentLists = new RecentLists();
  /** An entity's partners, a role's objects, a relation's subjects and a word's bearers. */
  readonly chiefs: Record<'partners' | 'objects' | 'subjects' | 'bearers', Chiefs>;
  readonly #bearersOfWord = new RecentLists();
  /** The subjects' side and the objects'. They are one, unless the log is two-sided. */
  readonly #sides: Side[];

  constructor(entityNames: readonly string[], relationCount: number, survey: Survey) {
    const entityCount = entityNames.length;
    const forgetting = new Forgetting(survey.steps);
    const tally = (size?: number) => new Tally(forgetting, size);
    const side = () => ({ entities: [], arrivals: [], has: new Uint8Array(entityCount) });
    this.survey = survey;
    this.entityCount = entityCount;
    this.relationCount = relationCount;
    this.words = new NameWords(entityNames, survey);
    this.depth = Math.round(Math.min(32 + survey.eventsPerStep, 256));
    this.degrees = new Int32Array(entityCount);
    this.#sides = survey.twoSided ? [side(), side()] : new Array(2).fill(side());
    this.tallies = {
      all: tally(1),
      entities: tally(entityCount),
      novelty: tally(entityCount),
      relations: tally(2 * relationCount),
      ties: tally(),
      roles: tally(),
      triples: tally(),
    };
    const { tallies, ties, roles, depth } = this;
    const sources = {
      partners: {
        lists: this.tiesOfEntity,
        tally: tallies.ties,
        itemOf: (tie: number) => ties.right(tie),
      },
      objects: {
        lists: this.triplesOfRole,
        tally: tallies.triples,
        itemOf: (triple: number) => this.objectOf(triple),
      },
      subjects: {
        lists: this.rolesOfRelation,
        tally: tallies.roles,
        itemOf: (role: number) => roles.left(role),
      },
      bearers: {
        lists: this.#bearersOfWord,
        tally: tallies.entities,
        thingOf: (entry: number) => this.words.bearers[entry],
        itemOf: (entity: number) => entity,
      },
    };
    this.chiefs = {
      partners: new Chiefs(sources.partners, 12, depth),
      objects: new Chiefs(sources.objects, 8, depth),
      subjects: new Chiefs(sources.subjects, 32, 2 * depth),
      bearers: new Chiefs(sources.bearers, 12, depth),
    };
  }

  /** The step that comes next. */
  get step(): number {
    return this.times.length;
  }

  /** When that step can be expected. */
  get nextTime(): number {
    return (this.times.at(-1) ?? 0) + this.survey.gap;
  }

  inverseOf(relation: number): number {
    return inverseOf(relation, this.relationCount);
  }

  objectOf(triple: number): number {
    return this.ties.right(this.triples.left(triple));
  }

  /** The entities seen so far that can be the object of a directed relation, oldest first. */
  objectsFor(relation: number): readonly number[] {
    return this.#sideFor(relation).entities;
  }

  canBeObject(entity: number, relation: number): boolean {
    return this.#sideFor(relation).has[entity] === 1;
  }

  /** How many objects are taken to be still unseen: as many as came in the last third of the steps. */
  unseenFor(relation: number): number {
    const { arrivals } = this.#sideFor(relation);
    return 1 + arrivals.length - bisectLeft(arrivals, (2 * this.step) / 3);
  }

  /** Takes in an event no earlier than the last. A repeat at the same time is passed over. */
  observe(subject: number, relation: number, object: number, time: number): void {
    if (time !== this.times[this.times.length - 1]) this.times.push(time);
    const step = this.step - 1;
    const known = this.triples.find(this.ties.find(subject, object), relation);
    if (known >= 0 && this.tallies.triples.last(known) === step) return;
    this.hasLoops ||= subject === object;
    this.tallies.all.add(0, step);
    this.#observeEnd(subject, relation, object, step);
    this.#observeEnd(object, relation + this.relationCount, subject, step);
  }

  /** Takes in a timeline's steps, from the next one to `end` − 1. */
  advance({ graph, relations, times, offsets }: Timeline, end: number): this {
    for (let event = offsets[this.step]; event < offsets[end]; event += 2) {
      const time = times[graph.times[event]];
      this.observe(graph.sources[event], relations[event], graph.targets[event], time);
    }
    return this;
  }

  #sideFor(relation: number): Side {
    return this.#sides[relation < this.relationCount ? 1 : 0];
  }

  #observeEnd(subject: number, relation: number, object: number, step: number): void {
    const { tallies, words, chiefs } = this;
    const tieCount = this.ties.size;
    const tie = this.ties.add(subject, object);
    const role = this.roles.add(subject, relation);
    const triple = this.triples.add(tie, relation);
    if (tie === tieCount) {
      this.degrees[subject]++;
      tallies.novelty.add(subject, step);
    }
    const side = this.#sideFor(relation);
    if (!side.has[object]) {
      side.has[object] = 1;
      side.entities.push(object);
      side.arrivals.push(step);
    }
    tallies.entities.add(subject, step);
    tallies.relations.add(relation, step);
    tallies.ties.add(tie, step);
    tallies.roles.add(role, step);
    tallies.triples.add(triple, step);
    this.tiesOfEntity.touch(subject, tie);
    this.rolesOfEntity.touch(subject, role);
    this.rolesOfRelation.touch(relation, role);
    this.triplesOfTie.touch(tie, triple);
    this.triplesOfRole.touch(role, triple);
    chiefs.partners.forget(subject);
    chiefs.objects.forget(role);
    chiefs.subjects.forget(relation);
    for (let entry = words.offsets[subject]; entry < words.offsets[subject + 1]; entry++) {
      this.#bearersOfWord.touch(words.words[entry], entry);
      chiefs.bearers.forget(words.words[entry]);
    }
  }
}
