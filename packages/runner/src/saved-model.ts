import type { Backbone } from '@driftgraph/backbone';
import { InputError } from '@driftgraph/core';
import type { EventOptions } from '@driftgraph/datasets';
import { type ModelFile, readModelFile, writeModelFile } from '@driftgraph/store';
import { TgcModel, type TgcSnapshot } from '@driftgraph/tgc';
import { BACKBONE_NAMES, loadBackbone, NO_BACKBONE } from './backbones.ts';
import { findModelFile } from './run-folder.ts';

/** What is saved beside a model, so that `update` can go on as the first run did. */
export interface ModelOrigin {
  /** How its events were read. */
  readonly layout?: EventOptions;
  /** The names of the columns of its node features. */
  readonly featureNames?: string[];
  /** Its backbone came from a module, whatever name that gave itself. The path is never saved. */
  readonly ownBackbone?: boolean;
  /** Its times are no dates, but were taken for seconds. */
  readonly elapsed?: boolean;
}

type Metadata = TgcSnapshot['meta'] & { readonly origin: ModelOrigin };

export interface LoadOptions {
  /** The user's own backbone that the model was fitted with, or the path of its module. */
  backbone?: Backbone | string;
}

export function modelFileOf(model: TgcModel, origin: ModelOrigin): ModelFile<Metadata> {
  const { meta, state } = model.snapshot();
  return { kind: 'tgc', metadata: { ...meta, origin }, arrays: state };
}

/** Writes a fitted model to one file, atomically. */
export function saveModel(path: string, model: TgcModel): Promise<void> {
  return writeModelFile(path, modelFileOf(model, {}));
}

/** A saved model, its origin, and whether it has the backbone that an update needs. */
export async function openModel(
  path: string,
  { backbone: given }: LoadOptions,
): Promise<{ model: TgcModel; origin: ModelOrigin; hasBackbone: boolean }> {
  const { metadata, arrays } = await readModelFile<Metadata>(
    await findModelFile(path, 'cluster', 'update'),
    'tgc',
  );
  const { origin, settings } = metadata;
  // A file can choose among our backbones, but only the caller can name a module to be run.
  const isOurs = !origin.ownBackbone && BACKBONE_NAMES.includes(settings.backbone);
  const needsNone = isOurs && settings.backbone === NO_BACKBONE;
  const wanted = given ?? (isOurs && !needsNone ? settings.backbone : undefined);
  const backbone =
    typeof wanted === 'string' ? await loadBackbone(wanted, settings.backboneOptions) : wanted;
  if (backbone && backbone.name !== settings.backbone) {
    throw new InputError(
      `${path} was fitted with the backbone "${settings.backbone}", not "${backbone.name}".`,
    );
  }
  const model = TgcModel.restore({ meta: metadata, state: arrays }, backbone);
  return { model, origin, hasBackbone: needsNone || backbone !== undefined };
}

/**
 * Opens a model file, or the one in a run folder. A model of your own backbone can be read without
 * it, but needs it again for `update`.
 */
export async function loadModel(path: string, options: LoadOptions = {}): Promise<TgcModel> {
  return (await openModel(path, options)).model;
}
