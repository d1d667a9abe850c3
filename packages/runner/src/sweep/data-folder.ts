import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import { InputError } from '@driftgraph/core';
import { BACKBONE_NAMES } from '../backbones.ts';
import { type Cell, keyOf, moduleOf } from './cell.ts';

export class MissingFile extends InputError {}

function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

/**
 * Where the files of cells are found. For cells that cross a network it is `confined`: they can
 * then name no file outside it, even through a link, and no module.
 */
export class DataFolder {
  readonly #path: string;
  readonly #confined: boolean;
  readonly #digests = new Map<string, string>();

  constructor(path: string, { confined }: { confined: boolean }) {
    this.#path = resolve(path);
    this.#confined = confined;
  }

  /** The cell's key, and the cell with absolute paths. */
  async locate(cell: Cell): Promise<{ key: string; located: Cell }> {
    const backbone = moduleOf(cell);
    if (backbone !== undefined && this.#confined) {
      throw new InputError(
        `Workers run no code from a job, so the backbone must be one of ${BACKBONE_NAMES.join(', ')}, not "${backbone}".`,
      );
    }
    const digests: Record<string, string> = {};
    const files = { ...cell.files };
    const options = { ...cell.options };
    for (const role of ['path', 'labels', 'features'] as const) {
      const name = files[role];
      if (name === undefined) continue;
      digests[role] = await this.#digest(name);
      files[role] = resolve(this.#path, name);
    }
    if (backbone !== undefined) {
      digests.backbone = await this.#digest(backbone);
      options.backbone = resolve(this.#path, backbone);
    }
    return { key: keyOf(cell, digests), located: { ...cell, files, options } };
  }

  /** The cell with its paths as a worker on any system should get them. */
  portable(cell: Cell): Cell {
    const files = Object.entries(cell.files).map(([role, name]) => [
      role,
      name && (relative(this.#path, resolve(this.#path, name)).replaceAll(sep, '/') || '.'),
    ]);
    return { ...cell, files: Object.fromEntries(files) };
  }

  /**
   * The digests of files, by their paths from this folder, so that they follow a copy of it. One is
   * empty if the file is gone, or has changed after the time `since`.
   */
  async digestCode(files: string[], since: number = Infinity): Promise<Record<string, string>> {
    const home = await realpath(this.#path);
    const digests: Record<string, string> = {};
    for (const file of files) {
      const path = resolve(home, file);
      const isSettled = await stat(path).then(
        ({ ctimeMs }) => ctimeMs < since,
        () => false,
      );
      digests[relative(home, path)] = isSettled ? await this.#digest(path) : '';
    }
    return digests;
  }

  async #find(name: string): Promise<string> {
    const path = resolve(this.#path, name);
    const outside = new InputError(
      `${name} is outside the data folder. Name a wider one with --data.`,
    );
    if (this.#confined && !isWithin(this.#path, path)) throw outside;
    const real = await realpath(path).catch(() => {
      throw new MissingFile(`There is no ${name} in the data folder.`);
    });
    if (this.#confined && !isWithin(await realpath(this.#path), real)) throw outside;
    return real;
  }

  /** A hash of a file's content, or of the files directly in a folder. */
  async #digest(name: string, inFolder = false): Promise<string> {
    const path = await this.#find(name);
    const found = await stat(path);
    const version = JSON.stringify([path, found.size, found.ctimeMs]);
    const known = this.#digests.get(version);
    if (known) return known;
    const hash = createHash('sha256');
    if (found.isFile()) {
      for await (const piece of createReadStream(path)) hash.update(piece);
      const digest = hash.digest('hex');
      this.#digests.set(version, digest);
      return digest;
    }
    if (inFolder) return '';
    if (!found.isDirectory()) throw new InputError(`${name} is not a file or a folder.`);
    for (const entry of (await readdir(path)).sort()) {
      const digest = await this.#digest(join(name, entry), true);
      if (digest) hash.update(`${entry}\0${digest}`);
    }
    return hash.digest('hex');
  }
}
