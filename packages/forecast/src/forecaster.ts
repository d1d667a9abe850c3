import { checkOptions, RUN_OPTIONS, type RunOptions } from '@driftgraph/core';
import { type ModelFile, readModelFile, writeModelFile } from '@driftgraph/store';
import type { Facts } from '@driftgraph/temporal-graph';
import { type Addition, addFacts, columnsOf, type Happenings } from './newer-facts.ts';
import {
  type Knowledge,
  type KnowledgeMetadata,
  modelPath,
  type Parts,
  restoreKnowledge,
  restoreWeights,
  saveKnowledge,
  saveWeights,
  type WeightsMetadata,
} from './parts.ts';
import { Answerer, type Prediction, type Question } from './questions/answer.ts';
import { findSurprise } from './questions/surprise.ts';
import { buildTimeline } from './timeline.ts';

export type ForecasterMetadata = KnowledgeMetadata & { readonly forecaster: WeightsMetadata };

const KIND = 'forecast';

/** A trained forecaster, with the events or facts that it knows. */
export class Forecaster implements Knowledge {
  /** Events are facts of one relation, which has no name. */
  readonly facts: Facts;
  readonly every?: number;
  readonly log?: Knowledge['log'];
  readonly #parts: Parts;
  #answerer?: Answerer;

  /** `fitForecaster` and `loadForecaster` make models. */
  constructor(parts: Parts) {
    this.facts = parts.facts;
    this.every = parts.every;
    this.log = parts.log;
    this.#parts = parts;
  }

  /**
   * The likeliest answers for the time after all known events, best first. The first question
   * also reads the history in.
   *
   * @example await model.predict({ subject: 'ann', top: 3 })
   */
  async predict(question: Question = {}, options: RunOptions = {}): Promise<Prediction[]> {
    checkOptions('predict', options, RUN_OPTIONS);
    options.signal?.throwIfAborted();
    this.#answerer ??= new Answerer(this.#parts, buildTimeline(this.facts, this.every));
    return this.#answerer.answer(question);
  }

  /** Each event's surprise in bits, given all before its time. They may be the model's own, or newer. */
  async surprise(events: Happenings, options: RunOptions = {}): Promise<Float64Array> {
    checkOptions('surprise', options, RUN_OPTIONS);
    return findSurprise(this.#parts, columnsOf('surprise', events, this.facts), options);
  }

  /** The same weights, knowing more. New entities are welcome. */
  withFacts(newer: Happenings): Addition & { model: Forecaster } {
    const { facts, ...addition } = addFacts(this.facts, newer);
    return { model: new Forecaster({ ...this.#parts, facts }), ...addition };
  }

  /** What `save` writes. */
  toFile(): ModelFile<ForecasterMetadata> {
    const [knowledge, weights] = [saveKnowledge(this.#parts), saveWeights(this.#parts)];
    const metadata = { ...knowledge.metadata, forecaster: weights.metadata };
    return { kind: KIND, metadata, arrays: { ...knowledge.arrays, ...weights.arrays } };
  }

  save(path: string): Promise<void> {
    return writeModelFile(path, this.toFile());
  }
}

/** Reads what `model.save` wrote, or the model in the folder of a run. */
export async function loadForecaster(path: string): Promise<Forecaster> {
  return restoreForecaster(await readModelFile(modelPath(path), KIND));
}

/** The inverse of `model.toFile`. */
export function restoreForecaster(file: ModelFile<ForecasterMetadata>): Forecaster {
  const weights = restoreWeights({ ...file, metadata: file.metadata.forecaster });
  return new Forecaster({ ...restoreKnowledge(file), ...weights });
}
