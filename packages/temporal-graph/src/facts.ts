import { firstAtOrAfter } from './bisect.ts';

export interface FactParts {
  /** Entity `e` is called `entityNames[e]`. Some entities may have no fact. */
  readonly entityNames: readonly string[];
  readonly relationNames: readonly string[];
  readonly subjects: Int32Array;
  readonly relations: Int32Array;
  readonly objects: Int32Array;
  /** In rising order. Facts of equal time are one snapshot. */
  readonly times: Float64Array;
}

/** Facts of consecutive periods. All three have the same names, with the same numbers. */
export interface FactSplits {
  readonly train: Facts;
  readonly valid?: Facts;
  readonly test?: Facts;
}

/** A temporal knowledge graph: (subject, relation, object, time) in typed columns, by time. */
export class Facts implements FactParts {
  readonly entityNames: readonly string[];
  readonly relationNames: readonly string[];
  readonly subjects: Int32Array;
  readonly relations: Int32Array;
  readonly objects: Int32Array;
  readonly times: Float64Array;

  /** Takes parts that are already sorted and checked. `factsFromRecords` takes any facts. */
  constructor(parts: FactParts) {
    this.entityNames = parts.entityNames;
    this.relationNames = parts.relationNames;
    this.subjects = parts.subjects;
    this.relations = parts.relations;
    this.objects = parts.objects;
    this.times = parts.times;
  }

  get entityCount(): number {
    return this.entityNames.length;
  }

  get relationCount(): number {
    return this.relationNames.length;
  }

  get factCount(): number {
    return this.times.length;
  }

  /** The number of facts strictly before `time`. */
  countBefore(time: number): number {
    return firstAtOrAfter(this.times, time, 0, this.factCount);
  }

  /** Facts `from` to `to` − 1, with all of the names. The storage is shared. */
  slice(from: number, to: number = this.factCount): Facts {
    return new Facts({
      ...this,
      subjects: this.subjects.subarray(from, to),
      relations: this.relations.subarray(from, to),
      objects: this.objects.subarray(from, to),
      times: this.times.subarray(from, to),
    });
  }

  /** Snapshot `t` is the facts from `offsets[t]` to `offsets[t + 1]` − 1. */
  snapshotOffsets(): Int32Array {
    const offsets: number[] = [];
    for (let fact = 0; fact < this.factCount; fact++) {
      if (fact === 0 || this.times[fact] !== this.times[fact - 1]) offsets.push(fact);
    }
    offsets.push(this.factCount);
    return Int32Array.from(offsets);
  }
}
