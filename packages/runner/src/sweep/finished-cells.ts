import { type Measures, moduleInKey } from './cell.ts';
import type { DataFolder } from './data-folder.ts';
import type { Loaded } from './sandbox.ts';

/** What a sweep keeps in `run.json`. */
export interface SweepRecord {
  readonly finished?: Record<string, Measures>;
  /** For each of the user's modules, the digest of every file that its cells loaded. */
  readonly imports?: Record<string, Record<string, string>>;
}

/** The results that still hold. A key cannot cover a module's imports, as only a run shows them. */
export class FinishedCells {
  readonly measures: Map<string, Measures>;
  readonly #imports: Map<string, Record<string, string>>;
  readonly #folder: DataFolder;

  constructor({ finished = {}, imports = {} }: SweepRecord, folder: DataFolder) {
    this.measures = new Map(Object.entries(finished));
    this.#imports = new Map(Object.entries(imports));
    this.#folder = folder;
  }

  /** Forgets the cells of each module that loaded a file which has changed since. */
  async forgetStale(): Promise<void> {
    for (const [module, digests] of this.#imports) {
      const now = await this.#folder.digestCode(Object.keys(digests));
      const holds = Object.entries(digests).every(([file, was]) => was && now[file] === was);
      if (holds) continue;
      this.#imports.delete(module);
      for (const key of this.measures.keys()) {
        if (moduleInKey(key) === module) this.measures.delete(key);
      }
    }
  }

  async add(key: string, measures: Measures, loaded?: Loaded): Promise<void> {
    this.measures.set(key, measures);
    const module = moduleInKey(key);
    if (!loaded || module === undefined) return;
    const digests = this.#imports.get(module) ?? {};
    const now = await this.#folder.digestCode(loaded.files, loaded.since);
    for (const [file, digest] of Object.entries(now)) {
      // Cells that saw two versions of a file cannot all be kept.
      digests[file] = (digests[file] ?? digest) === digest ? digest : '';
    }
    this.#imports.set(module, digests);
  }

  get record(): SweepRecord {
    return {
      finished: Object.fromEntries(this.measures),
      imports: Object.fromEntries(this.#imports),
    };
  }
}
