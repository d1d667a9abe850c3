import type { Partition } from '../blocks/partition.ts';
import { Tally } from '../blocks/tally.ts';
import type { Cells } from './cells.ts';
import type { Rates } from './rates.ts';

/** A node chooses among its own communities and its heaviest neighbours', so the work does not grow with K. */
const MOST_NEIGHBOURING = 12;
/** A choice's number fits a byte. */
const MOST_CHOICES = 255;

/** One node's ties at a time, by cell and by the community at the other end. A cell's place counts from the node's first. */
export class NodeTies {
  first = 0;
  length = 0;
  choices: number[] = [];
  /** How many units of the node's weights make one witness: within a step, and over all steps. */
  dispersion = 1;
  #sharedDispersion = 1;
  /** Places × choices, as in `Cells`. */
  readonly weights: Float32Array;
  readonly counts: Float32Array;
  readonly #shares: Float32Array;
  readonly #cells: Cells;
  readonly #labels: Int32Array;
  readonly #rates: Rates;
  readonly #tally: Tally;
  readonly #choiceOf: Int32Array;
  readonly #pairs: Tally;

  constructor(cells: Cells, { labels, count }: Partition, rates: Rates) {
    const room = cells.stepCount * Math.min(count, MOST_CHOICES);
    this.weights = new Float32Array(room);
    this.counts = new Float32Array(room);
    this.#shares = new Float32Array(room);
    this.#cells = cells;
    this.#labels = labels;
    this.#rates = rates;
    this.#tally = new Tally(count);
    this.#choiceOf = new Int32Array(count).fill(-1);
    this.#pairs = new Tally(cells.offsets.length);
  }

  /** Turns to a node. Returns whether it has more than one choice. */
  gather(node: number): boolean {
    const { offsets } = this.#cells;
    for (const label of this.choices) this.#choiceOf[label] = -1;
    this.first = offsets[node];
    this.length = offsets[node + 1] - offsets[node];
    this.#choose();
    this.#count();
    return this.choices.length > 1;
  }

  /** The log-likelihood of a cell's ties, if it is in this choice, up to a constant. */
  fit(place: number, choice: number): number {
    const weight = this.weights[place * this.choices.length + choice];
    return weight > 0 ? (weight * this.#reward(place, choice)) / this.dispersion : 0;
  }

  /** The same for several cells, among which each tie counts once. */
  sharedFit(from: number, to: number, choice: number): number {
    let fit = 0;
    for (let place = from; place < to; place++) {
      fit += this.#shares[place * this.choices.length + choice] * this.#reward(place, choice);
    }
    return fit / this.#sharedDispersion;
  }

  sum(table: Float32Array, from: number, to: number, choice: number): number {
    let sum = 0;
    for (let place = from; place < to; place++) sum += table[place * this.choices.length + choice];
    return sum;
  }

  #reward(place: number, choice: number): number {
    const { rewards, count } = this.#rates;
    return rewards[this.#cells.steps[this.first + place] * count + this.choices[choice]];
  }

  #choose(): void {
    const tally = this.#tally;
    const labels = this.#labels;
    const choiceOf = this.#choiceOf;
    const choices: number[] = [];
    const offer = (label: number) => {
      if (choiceOf[label] < 0 && choices.length < MOST_CHOICES)
        choiceOf[label] = choices.push(label) - 1;
    };
    for (let cell = this.first; cell < this.first + this.length; cell++) {
      offer(labels[cell]);
      tally.addTies(this.#cells.ties, cell, labels);
    }
    const met = tally.blocks.subarray(0, tally.count);
    if (met.length > MOST_NEIGHBOURING) met.sort((a, b) => tally.sums[b] - tally.sums[a]);
    for (let i = 0; i < Math.min(met.length, MOST_NEIGHBOURING); i++) offer(met[i]);
    tally.clear();
    this.choices = choices;
  }

  #count(): void {
    const { ties, counts, shares, nodes } = this.#cells;
    const [pairs, width] = [this.#pairs, this.choices.length];
    for (const table of [this.weights, this.counts, this.#shares])
      table.fill(0, 0, this.length * width);
    let [total, squares] = [0, 0];
    for (let place = 0; place < this.length; place++) {
      const cell = this.first + place;
      for (let entry = ties.offsets[cell], end = ties.offsets[cell + 1]; entry < end; entry++) {
        const other = ties.neighbours[entry];
        const choice = this.#choiceOf[this.#labels[other]];
        total += ties.weights[entry];
        squares += ties.weights[entry] * ties.weights[entry];
        pairs.add(nodes[other], shares[entry]);
        if (choice < 0) continue;
        this.weights[place * width + choice] += ties.weights[entry];
        this.counts[place * width + choice] += counts[entry];
        this.#shares[place * width + choice] += shares[entry];
      }
    }
    this.dispersion = Math.max(squares / total || 1, 1);
    [total, squares] = [0, 0];
    for (let i = 0; i < pairs.count; i++) {
      total += pairs.sums[pairs.blocks[i]];
      squares += pairs.sums[pairs.blocks[i]] * pairs.sums[pairs.blocks[i]];
    }
    pairs.clear();
    this.#sharedDispersion = Math.max(squares / total || 1, 1);
  }
}
