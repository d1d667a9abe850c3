import { statSync } from 'node:fs';
import { join } from 'node:path';
import { nestState, type State, unnestState } from '@driftgraph/core';
import { Facts } from '@driftgraph/temporal-graph';
import type { Hazards } from './chance/hazards.ts';
import type { Survey } from './history/history.ts';
import type { Learnt } from './predictor.ts';
import { TASKS } from './queries.ts';
import type { RankerState } from './ranker/ranker.ts';

/** All that training gives. */
export interface Weights extends Learnt {
  readonly hazards: Hazards;
}

/** The facts that a model knows, and how they are cut into steps. */
export interface Knowledge {
  readonly facts: Facts;
  /** The length of a snapshot, unless each time is one. */
  readonly every?: number;
  /** Only for a log of events. `period` is the length of time that forecasts look ahead by. */
  readonly log?: { readonly directed: boolean; readonly period: number };
}

export interface Parts extends Knowledge, Weights {}

export interface WeightsMetadata {
  readonly survey: Survey;
  readonly spans: number;
}

export type KnowledgeMetadata = Omit<Knowledge, 'facts'> &
  Pick<Facts, 'entityNames' | 'relationNames'>;

interface Saved<Metadata> {
  readonly metadata: Metadata;
  readonly arrays: State;
}

export function saveWeights({
  survey,
  activity,
  rankers,
  hazards,
}: Weights): Saved<WeightsMetadata> {
  const states = Object.entries({ ...rankers, hazard: hazards.ranker });
  const arrays = Object.assign(
    { activity },
    ...states.map(([name, state]) => nestState(name, state)),
  );
  return { metadata: { survey, spans: hazards.spans }, arrays: nestState('forecaster', arrays) };
}

export function restoreWeights({ metadata, arrays }: Saved<WeightsMetadata>): Weights {
  const own = unnestState('forecaster', arrays);
  const stateOf = (name: string) => unnestState(name, own) as RankerState;
  const tasks = TASKS.filter((task) => stateOf(task).weights);
  return {
    survey: metadata.survey,
    activity: own.activity as Float32Array,
    rankers: Object.fromEntries(tasks.map((task) => [task, stateOf(task)])),
    hazards: { ranker: stateOf('hazard'), spans: metadata.spans },
  };
}

const COLUMNS = ['subjects', 'relations', 'objects', 'times'] as const;

export function saveKnowledge({ facts, every, log }: Knowledge): Saved<KnowledgeMetadata> {
  const { entityNames, relationNames } = facts;
  const arrays = Object.fromEntries(COLUMNS.map((name) => [`facts/${name}`, facts[name]]));
  return { metadata: { every, log, entityNames, relationNames }, arrays };
}

export function restoreKnowledge({ metadata, arrays }: Saved<KnowledgeMetadata>): Knowledge {
  const { every, log, entityNames, relationNames } = metadata;
  const [subjects, relations, objects, times] = COLUMNS.map((name) => arrays[`facts/${name}`]);
  const columns = { subjects, relations, objects, times } as Pick<Facts, (typeof COLUMNS)[number]>;
  return { every, log, facts: new Facts({ entityNames, relationNames, ...columns }) };
}

/** `path`, or the model's file in it if it is the folder of a run. */
export const modelPath = (path: string): string =>
  statSync(path, { throwIfNoEntry: false })?.isDirectory() ? join(path, 'model.driftgraph') : path;
