import { checkInteger, checkOptions, InputError, type OptionNames } from '@driftgraph/core';
import type { Facts } from '@driftgraph/temporal-graph';
import { sum } from 'd3-array';
import { Clock } from '../chance/clock.ts';
import { chanceOf, cumulativeHazards } from '../chance/hazards.ts';
import type { Parts } from '../parts.ts';
import { Predictor, type Refine } from '../predictor.ts';
import type { Task } from '../queries.ts';
import type { Timeline } from '../timeline.ts';
import { findCandidates, type Pattern } from './candidates.ts';
import { Names } from './names.ts';
import { Evidence, type NamedTriple, nameTriple, type Support } from './support.ts';

/** Whichever of the subject, the relation and the object is left out is forecast. */
export interface Question {
  subject?: string;
  relation?: string;
  object?: string;
  /** The number of answers. Default 10. */
  top?: number;
  /** How many periods the forecast covers. Default 1. */
  ahead?: number;
}

export const QUESTION_OPTIONS: OptionNames<Question> = {
  subject: ['source', 'head'],
  relation: ['predicate'],
  object: ['target', 'tail'],
  top: ['k', 'limit'],
  ahead: ['horizon', 'steps'],
};

export interface Prediction extends NamedTriple, Support {
  /** What the question left open. Several parts are joined by ` | `. */
  readonly name: string;
  /** Given that an event of the kind asked about happens: over all answers, these sum to 1. */
  readonly probability: number;
  /** That this event happens at all in that time. */
  readonly chance: number;
}

const MOST_AHEAD = 10_000;
/** Over a longer time than one step, this many more answers than are wanted are weighed again. */
const SPARE_ANSWERS = 16;

/** Answers questions about the time after all of a model's facts. */
export class Answerer {
  readonly #parts: Parts;
  readonly #facts: Facts;
  readonly #predictor: Predictor;
  readonly #clock: Clock;
  readonly #evidence: Evidence;
  readonly #entities: Names;
  readonly #relations: Names;

  constructor(parts: Parts, timeline: Timeline) {
    const { facts, log } = parts;
    const undirected = log?.directed === false;
    this.#parts = parts;
    this.#facts = facts;
    this.#predictor = new Predictor(timeline, parts, undirected).moveTo(timeline.times.length);
    this.#clock = new Clock(timeline, log?.period);
    this.#evidence = new Evidence(facts, undirected);
    this.#entities = new Names(facts.entityNames, log ? 'node' : 'entity');
    this.#relations = new Names(facts.relationNames, 'relation');
  }

  answer(question: Question, refiners: Partial<Record<Task, Refine>> = {}): Prediction[] {
    checkOptions('predict', question, QUESTION_OPTIONS);
    const top = checkInteger('top', question.top ?? 10);
    const ahead = checkInteger('ahead', question.ahead ?? 1, 1, MOST_AHEAD);
    const pattern = this.#patternOf(question);
    const isNextStep = ahead === 1 && !this.#parts.log;
    const count = isNextStep ? top : top + SPARE_ANSWERS;
    const candidates = findCandidates(this.#predictor, pattern, top, refiners).slice(0, count);
    const hazards = cumulativeHazards(
      this.#predictor,
      this.#clock,
      this.#parts.hazards,
      candidates,
      ahead,
    );
    // The rankers forecast the very next event. Over a longer time, the hazards share out their mass.
    const scale = sum(candidates, ({ probability }) => probability) / sum(hazards);
    return candidates
      .map((candidate, at) => ({
        ...candidate,
        probability: isNextStep ? candidate.probability : scale * hazards[at],
        chance: chanceOf(hazards[at]),
      }))
      .sort((a, b) => b.probability - a.probability)
      .slice(0, top)
      .map(({ probability, chance, ...triple }) => {
        const isTurned =
          (pattern.subject ?? triple.subject) !== triple.subject ||
          (pattern.object ?? triple.object) !== triple.object;
        const asked = isTurned
          ? { ...triple, subject: triple.object, object: triple.subject }
          : triple;
        const named = nameTriple(this.#facts, asked);
        const open = Object.entries(named).filter(
          ([part]) => pattern[part as keyof Pattern] === undefined,
        );
        const name = (open.length > 0 ? open : Object.entries(named))
          .map(([, name]) => name)
          .join(' | ');
        return { name, ...named, probability, chance, ...this.#evidence.find(triple) };
      });
  }

  #patternOf({ subject, relation, object }: Question): Pattern {
    if (relation !== undefined && this.#parts.log) {
      throw new InputError(
        'This model is of a log of events, which has no relations. Leave the relation out.',
      );
    }
    const find = (names: Names, name?: string) =>
      name === undefined ? undefined : names.find(name);
    return {
      subject: find(this.#entities, subject),
      relation: find(this.#relations, relation),
      object: find(this.#entities, object),
    };
  }
}
