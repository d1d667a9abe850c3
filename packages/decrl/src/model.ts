import { InputError, type Matrix, type State } from '@driftgraph/core';
import { type ModelFile, readModelFile, writeModelFile } from '@driftgraph/store';
import { Facts, factsFromColumns, joinFacts } from '@driftgraph/temporal-graph';
import { type DeviceOptions, tf, useDevice } from '@driftgraph/tensor';
import type { Census } from './census.ts';
import type { Encoding } from './encoder/encoder.ts';
import { toMatrix } from './encoder/layers.ts';
import { createHistory, type History } from './history/history.ts';
import { activeAt, clusterKeeper, type SnapshotMemberships } from './memberships.ts';
import { findName } from './names.ts';
import { Network } from './network.ts';
import type { Likeness } from './origins.ts';
import { answer, type Prediction, type Question } from './predict.ts';
import type { Queries } from './queries.ts';
import { resolveSettings, type Settings } from './settings.ts';
import { buildTimeline, type Timeline } from './timeline.ts';

interface Parts {
  readonly facts: Facts;
  readonly every?: number;
  readonly settings: Settings;
  readonly census: Census;
  readonly weights: State;
  /** No epoch beat counting on validation, so counts give the answers. */
  readonly counts: boolean;
}

export type DecrlMetadata = Pick<Parts, 'every' | 'settings' | 'counts'> &
  Pick<Facts, 'entityNames' | 'relationNames'>;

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
  #builtHistory?: History;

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

  /** The likeliest answers for the snapshot after all known facts, best first. */
  async predict(question: Question, options: DeviceOptions = {}): Promise<Prediction[]> {
    using network = await this.#open(options);
    const score = (queries: Queries) =>
      this.#parts.counts ? this.#history.count(queries) : network.score(queries);
    return answer(this.facts, this.settings.task, this.snapshotCount, score, question);
  }

  /**
   * The same weights, knowing more facts. New entities are welcome. A new relation has no weights,
   * so its facts are left out, and `unknownRelations` names it.
   */
  withFacts(newer: Facts): { model: DecrlModel; unknownRelations: string[] } {
    const joined = joinFacts(this.facts, newer);
    const { entityCount, relationCount, relationNames } = this.facts;
    const usable = (_: number, fact: number) => joined.relations[fact] < relationCount;
    const columns = {
      entityNames: joined.entityNames,
      relationNames,
      subjects: joined.subjects.filter(usable),
      relations: joined.relations.filter(usable),
      objects: joined.objects.filter(usable),
      times: joined.times.filter(usable),
    };
    const facts = factsFromColumns(columns, { entities: entityCount, relations: relationCount });
    return {
      model: new DecrlModel({ ...this.#parts, facts }),
      unknownRelations: joined.relationNames.slice(relationCount),
    };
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
      const { entities, relations } = this.#encode(network, this.snapshotCount, everyone);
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
    const positions = new Map(entityNames.map((name, entity) => [name, entity]));
    const chosen = options.entities?.map(
      (name) => positions.get(name) ?? findName(entityNames, name, 'entity'),
    );
    const count = Math.min(options.snapshots ?? Infinity, times.length);
    const keep = clusterKeeper();
    using network = await this.#open(options);
    for (let taken = 1; taken <= count; taken++) {
      const snapshot = Math.ceil((taken * times.length) / count) - 1;
      const entities = chosen ? [...new Set(chosen)] : activeAt(this.#timeline, snapshot);
      // By conduct, all states would be in one bloc, and all police forces in another.
      const find = () =>
        this.#encode(network, snapshot + 1, entities, 'company').clusters.slice(-1)[0];
      yield { time: times[snapshot], entities, memberships: keep(find, entities.length) };
    }
  }

  /** What `save` writes. */
  toFile(): ModelFile<DecrlMetadata> {
    const { facts, every, settings, census, weights, counts } = this.#parts;
    const { entityNames, relationNames, subjects, relations, objects, times } = facts;
    const groups = { facts: { subjects, relations, objects, times }, census, weights };
    const arrays = Object.entries(groups).flatMap(([group, state]) =>
      Object.entries(state).map(([name, array]) => [`${group}/${name}`, array]),
    );
    const metadata = { every, settings, counts, entityNames, relationNames };
    return { kind: KIND, metadata, arrays: Object.fromEntries(arrays) };
  }

  save(path: string): Promise<void> {
    return writeModelFile(path, this.toFile());
  }

  get #timeline(): Timeline {
    this.#builtTimeline ??= buildTimeline(this.facts, this.every);
    return this.#builtTimeline;
  }

  get #history(): History {
    this.#builtHistory ??= createHistory(this.#timeline, this.#parts.census, this.settings.task);
    return this.#builtHistory;
  }

  async #open(options: DeviceOptions): Promise<Network> {
    await useDevice(options.device, options);
    const network = new Network(this.#timeline, this.#parts.census, this.settings, {
      history: this.#history,
    });
    network.load(this.#parts.weights);
    return network;
  }

  #encode(network: Network, snapshot: number, entities: number[], likeness?: Likeness): Encoding {
    const encoding = network.encode(snapshot, entities, likeness);
    if (encoding) return encoding;
    throw new InputError('This model was trained without decrl: it has no embeddings or clusters.');
  }
}

/** Reads what `model.save` wrote. */
export async function loadDecrl(path: string): Promise<DecrlModel> {
  return restoreDecrl(await readModelFile(path, KIND));
}

/** The inverse of `model.toFile`. */
export function restoreDecrl({ metadata, arrays }: ModelFile<DecrlMetadata>): DecrlModel {
  const group = <T>(name: string): T =>
    Object.fromEntries(
      Object.entries(arrays)
        .filter(([key]) => key.startsWith(`${name}/`))
        .map(([key, array]) => [key.slice(name.length + 1), array]),
    ) as T;
  return new DecrlModel({
    ...metadata,
    settings: resolveSettings(metadata.settings),
    facts: new Facts({ ...group<Facts>('facts'), ...metadata }),
    census: group<Census>('census'),
    weights: group<State>('weights'),
  });
}
