import { InputError, show } from '@driftgraph/core';
import type { Backbone } from './backbone.ts';

/** A backbone, or a function that makes one with its default options. */
export type BackboneInput = Backbone | (() => Backbone);

export const isBackbone = (value: unknown): value is Backbone =>
  typeof Object(value).name === 'string' && typeof Object(value).create === 'function';

export function checkBackbone(call: string, input: BackboneInput): Backbone {
  const backbone: unknown = typeof input === 'function' ? input() : input;
  if (isBackbone(backbone)) return backbone;
  throw new InputError(
    `${call} needs a backbone (an object with "name" and "create", as htne() returns), not ${show(backbone)}.`,
  );
}
