import { existsSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import type { Backbone } from '@driftgraph/backbone';
import { isBackbone } from '@driftgraph/backbone/internal';
import { InputError } from '@driftgraph/core';

const BACKBONES: Record<string, (options?: object) => Promise<Backbone>> = {
  htne: async (options) => (await import('@driftgraph/htne')).htne(options),
  tgn: async (options) => (await import('@driftgraph/tgn')).tgn(options),
  trend: async (options) => (await import('@driftgraph/trend')).trend(options),
};

export const NO_BACKBONE = 'none';
export const BACKBONE_NAMES: readonly string[] = [...Object.keys(BACKBONES), NO_BACKBONE];

async function importBackbone(path: string, options?: object): Promise<Backbone> {
  if (!existsSync(path) || !/\.[cm]?[jt]s$/.test(path)) {
    throw new InputError(
      `The backbone "${path}" is not one of ${BACKBONE_NAMES.join(', ')}, nor the path of a JavaScript module.`,
    );
  }
  const { default: exported } = await import(pathToFileURL(path).href).catch((cause) => {
    throw new InputError(`${path} cannot be loaded: ${cause?.message}`, { cause });
  });
  if (typeof exported !== 'function' && options && isBackbone(exported) && !exported.options) {
    throw new InputError(`${path} takes no options. To give it some, export a function of them.`);
  }
  const backbone = typeof exported === 'function' ? await exported(options) : exported;
  if (!isBackbone(backbone)) {
    throw new InputError(
      `${path} must default-export a backbone (an object with "name" and "create"), or a function that makes one.`,
    );
  }
  return backbone;
}

/**
 * A backbone by its name, or from the path of a module, which is then run. Only what is asked for
 * is loaded.
 */
export async function loadBackbone(nameOrPath = 'htne', options?: object): Promise<Backbone> {
  if (!BACKBONE_NAMES.includes(nameOrPath)) return importBackbone(nameOrPath, options);
  if (nameOrPath === NO_BACKBONE) throw new InputError('Only cluster can do without a backbone.');
  return BACKBONES[nameOrPath](options);
}
