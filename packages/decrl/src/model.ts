import {
  checkOptions,
  type Matrix,
  RUN_OPTIONS,
  type RunOptions,
  type State,
} from '@driftgraph/core';
import type { Addition, Happenings, Prediction, Question } from '@driftgraph/forecast';
import {
  Answerer,
  addFacts,
  buildTimeline,
  columnsOf,
  findSurprise,
  type Knowledge,
  type KnowledgeMetadata,
  modelPath,
  Names,
  type Refine,
  restoreKnowledge,
  restoreWeights,
  saveKnowledge,
  saveWeights,
  splitWithoutTest,
  type Timeline,
  trainForecaster,
  type Weights,
  type WeightsMetadata,
} from '@driftgraph/forecast/internal';
import { type ModelFile, readModelFile, writeModelFile } from '@driftgraph/store';
import type { Facts } from '@driftgraph/temporal-graph';
import { type DeviceOptions, tf, useDevice } from '@driftgraph/tensor';
import type { Census } from './census.ts';
import { toMatrix } from './encoder/layers.ts';
import type { Encode } from './head.ts';
import { keptVectors } from './kept-vectors.ts';
import { activeAt, clusterKeeper, type SnapshotMemberships } from './memberships.ts';
import { Network } from './network.ts';
import { presetOf } from './presets.ts';
import { resolveSettings, type Settings } from './settings.ts';

interface Parts extends Knowledge {
  readonly settings: Settings;
  readonly census: Census;
  /** DECRL's. */
  readonly weights: State;
  /** DECRL has a say in the answers of its task. It has none if that did not help on validation. */
  readonly speaks: boolean;
  /** A file of format 1 has none, so it is fitted when first needed. */
  forecaster?: Weights;
}

export interface DecrlMetadata extends KnowledgeMetadata {
  readonly settings: Settings;
  readonly speaks?: boolean;
  readonly forecaster?: WeightsMetadata;
  /** In format 1, the opposite of `speaks`. */
  readonly counts?: boolean;
}

export interface AskOptions extends DeviceOptions, RunOptions {
  /** Is told if the model, being of format 1, first has to refit. Default: a process warning. */
  onNote?: (note: string) => void;
}

const ASK_OPTIONS = { ...RUN_OPTIONS, device: true, onNote: true } as const;
const REFIT_NOTE =
  'This model is of format 1, so its forecaster is first fitted again from its facts. Saving or updating the model keeps the result.';

export interface MembershipOptions extends DeviceOptions {
  /** By name. Default: those with an event in each snapshot. */
  entities?: readonly string[];
  /** Gives at most this many snapshots, evenly spaced. Default: all. */
  snapshots?: number;
}

const KIND = 'decrl';

/** A trained forecaster, with the facts that it knows. It holds no tensors between calls. */
export class DecrlModel {
  readonly facts: Facts;
  readonly settings: Settings;
  /** The length of a snapshot, unless each time is one. */
  readonly every?: number;
  readonly #parts: Parts;
  #builtTimeline?: Timeline;
  #answerer?: Answerer;
  #latestVectors?: Encode;

  /** `fitDecrl` and `loadDecrl` make models. */
  constructor(parts: Parts) {
    this.facts = parts.facts;
    this.settings = parts.settings;
    this.every = parts.every;
    this.#parts = parts;
  }

  get snapshotCount(): number {
    return this.#timeline.times.length;
  }

  /** The likeliest answers for the snapshots after all known facts, best first. */
  async predict(question: Question = {}, options: AskOptions = {}): Promise<Prediction[]> {
    checkOptions('predict', options, ASK_OPTIONS);
    const forecaster = await this.#forecaster(options);
    this.#answerer ??= new Answerer({ ...this.#parts, ...forecaster }, this.#timeline);
    if (!this.#parts.speaks) return this.#answerer.answer(question);
    await useDevice(options.device, { threads: options.threads });
    const refine: Refine = (queries, rankings) => {
      this.#latestVectors ??= keptVectors(
        () => this.#load(),
        this.snapshotCount,
        this.facts.entityCount,
      );
      using network = this.#load(this.#latestVectors);
      return network.refine(queries, rankings);
    };
    return this.#answerer.answer(question, { [this.settings.task]: refine });
  }

  /** Each fact's surprise in bits, given all before its snapshot. An unknown relation gets NaN. */
  async surprise(facts: Happenings, options: AskOptions = {}): Promise<Float64Array> {
    checkOptions('surprise', options, ASK_OPTIONS);
    const columns = columnsOf('surprise', facts, this.facts);
    return findSurprise({ ...this.#parts, ...(await this.#forecaster(options)) }, columns, options);
  }

  /**
   * The same weights, knowing more facts. New entities are welcome. A new relation has no weights,
   * so its facts are left out, and `unknownRelations` names it.
   */
  withFacts(newer: Happenings): Addition & { model: DecrlModel } {
    const { facts, ...addition } = addFacts(this.facts, newer);
    return { model: new DecrlModel({ ...this.#parts, facts }), ...addition };
  }

  /** DECRL's vectors after all known facts, in the order of `facts.entityNames` and `.relationNames`. */
  async embeddings(options: DeviceOptions = {}): Promise<{ entities: Matrix; relations: Matrix }> {
    using network = await this.#open(options);
    const everyone = this.facts.entityNames.map((_, entity) => entity);
    const copy = (table: tf.Tensor2D, rows: number) => {
      const { columns, data } = toMatrix(table);
      return { rows, columns, data: data.slice(0, rows * columns) };
    };
    return tf.tidy(() => {
      const { entities, relations } = network.encode(this.snapshotCount, everyone);
      return {
        entities: copy(entities, everyone.length),
        relations: copy(relations, this.facts.relationCount),
      };
    });
  }

  /** Entities' soft memberships at each snapshot, oldest first. */
  async *memberships(options: MembershipOptions = {}): AsyncGenerator<SnapshotMemberships> {
    const { entityNames } = this.facts;
    const { times } = this.#timeline;
    const names = new Names(entityNames, 'entity');
    const chosen = options.entities?.map((name) => names.find(name));
    const count = Math.min(options.snapshots ?? Infinity, times.length);
    const keep = clusterKeeper();
    using network = await this.#open(options);
    for (let taken = 1; taken <= count; taken++) {
      const snapshot = Math.ceil((taken * times.length) / count) - 1;
      const entities = chosen ? [...new Set(chosen)] : activeAt(this.#timeline, snapshot);
      // By conduct, all states would be in one bloc, and all police forces in another.
      const find = () => network.encode(snapshot + 1, entities, 'company').clusters.slice(-1)[0];
      yield { time: times[snapshot], entities, memberships: keep(find, entities.length) };
    }
  }

  /** What `save` writes. */
  toFile(): ModelFile<DecrlMetadata> {
    const { settings, census, weights, speaks, forecaster } = this.#parts;
    const [knowledge, saved] = [saveKnowledge(this.#parts), forecaster && saveWeights(forecaster)];
    const arrays = Object.entries({ census, weights }).flatMap(([group, state]) =>
      Object.entries(state).map(([name, array]) => [`${group}/${name}`, array]),
    );
    return {
      kind: KIND,
      metadata: { ...knowledge.metadata, settings, speaks, forecaster: saved?.metadata },
      arrays: { ...knowledge.arrays, ...Object.fromEntries(arrays), ...saved?.arrays },
    };
  }

  save(path: string): Promise<void> {
    return writeModelFile(path, this.toFile());
  }

  get #timeline(): Timeline {
    this.#builtTimeline ??= buildTimeline(this.facts, this.every);
    return this.#builtTimeline;
  }

  async #forecaster({ onNote = process.emitWarning, ...run }: AskOptions): Promise<Weights> {
    if (!this.#parts.forecaster) {
      onNote(REFIT_NOTE);
      const task = presetOf(this.settings).corrects ? this.settings.task : undefined;
      const periods = splitWithoutTest(this.facts, this.#timeline);
      this.#parts.forecaster = (await trainForecaster(periods, { ...run, task })).weights;
    }
    return this.#parts.forecaster;
  }

  async #open({ device, threads }: DeviceOptions): Promise<Network> {
    await useDevice(device, { threads });
    return this.#load();
  }

  #load(vectors?: Encode): Network {
    const network = new Network(this.#timeline, this.#parts.census, this.settings, { vectors });
    network.load(this.#parts.weights);
    return network;
  }
}

/** Reads what `model.save` wrote, or the model in the folder of a run. */
export async function loadDecrl(path: string): Promise<DecrlModel> {
  return restoreDecrl(await readModelFile(modelPath(path), KIND));
}

/** The inverse of `model.toFile`. */
export function restoreDecrl({ metadata, arrays }: ModelFile<DecrlMetadata>): DecrlModel {
  const group = <T>(name: string): T =>
    Object.fromEntries(
      Object.entries(arrays)
        .filter(([key]) => key.startsWith(`${name}/`))
        .map(([key, array]) => [key.slice(name.length + 1), array]),
    ) as T;
  const settings = resolveSettings(metadata.settings);
  // Format 1 had a prior of its own in the forecaster's place.
  const weights = Object.entries(group<State>('weights')).filter(
    ([name]) => !name.startsWith('prior.'),
  );
  return new DecrlModel({
    ...restoreKnowledge({ metadata, arrays }),
    settings,
    census: group<Census>('census'),
    weights: Object.fromEntries(weights),
    speaks: metadata.speaks ?? !(metadata.counts || settings.without.includes('decrl')),
    forecaster: metadata.forecaster && restoreWeights({ metadata: metadata.forecaster, arrays }),
  });
}
