import { fitOf, surprise } from '../blocks/block-model.ts';
import { logFactorial } from '../blocks/log-factorial.ts';
import type { Cells } from './cells.ts';
import { evidenceOfChange, type Mix, pruneChanges, type Spell, spellsOf } from './change-test.ts';
import type { Rates } from './rates.ts';

export const NO_SIDE = -1;
export const TOGETHER = 0;
export const APART = 1;

/** In nats. It only keeps single noisy steps out of what is proposed to the test. */
const SWITCH_COST = 2;
/** Where other communities are too few to show the density between communities, this share of chance is assumed. */
const USUAL_MIXING = 0.5;

const SUMS = [
  'first',
  'second',
  'across',
  'firstChance',
  'secondChance',
  'acrossChance',
  'rest',
  'restChance',
  'insideCount',
  'acrossCount',
] as const;
type Sums = Record<(typeof SUMS)[number], Float64Array>;

/** Two groups of cells, which may be one community at some times and two at others. */
export class TwoSides {
  /** The steps in which both sides are active. Spells count places in this list. */
  readonly steps: number[] = [];
  /** The nats that it takes to say who is on which side. */
  readonly labelCost: number;
  readonly #dispersion: number;
  /** Running totals over those steps. */
  readonly #sums: Sums;

  /** `members` are in the order of their steps. `sides` has 0, 1 or `NO_SIDE` for every cell. */
  constructor(
    cells: Cells,
    labels: Int32Array,
    rates: Rates,
    members: Int32Array,
    sides: Int8Array,
  ) {
    const { offsets, neighbours, weights, degrees } = cells.ties;
    const rows: number[][] = [];
    const nodes = [new Set<number>(), new Set<number>()];
    let [total, squares] = [0, 0];
    for (let i = 0; i < members.length; ) {
      const step = cells.steps[members[i]];
      const [inside, volumes, ownSquares] = [
        [0, 0],
        [0, 0],
        [0, 0],
      ];
      let [across, parted, insideCount, acrossCount] = [0, 0, 0, 0];
      for (; i < members.length && cells.steps[members[i]] === step; i++) {
        const cell = members[i];
        const side = sides[cell];
        if (side === NO_SIDE) continue;
        nodes[side].add(cells.nodes[cell]);
        volumes[side] += degrees[cell];
        ownSquares[side] += degrees[cell] * degrees[cell];
        for (let entry = offsets[cell], end = offsets[cell + 1]; entry < end; entry++) {
          const other = neighbours[entry];
          if (other < cell || sides[other] === NO_SIDE) continue;
          total += weights[entry];
          squares += weights[entry] * weights[entry];
          if (sides[other] === side) {
            inside[side] += weights[entry];
            insideCount += cells.counts[entry];
          } else {
            across += weights[entry];
            acrossCount += cells.counts[entry];
            if (labels[other] !== labels[cell]) parted += weights[entry];
          }
        }
      }
      if (volumes[0] === 0 || volumes[1] === 0) continue;
      const [firstChance, secondChance] = volumes.map(
        (volume, side) => (volume ** 2 - ownSquares[side]) / (2 * rates.ends[step]),
      );
      const acrossChance = (volumes[0] * volumes[1]) / rates.ends[step];
      // The rest is what lies between other communities.
      const isParted = across > 0 ? parted / across : 0;
      const seenChance = Math.max(rates.chanceBetween[step] - isParted * acrossChance, 0);
      const restChance = Math.max(seenChance, acrossChance);
      const rest =
        Math.max(rates.between[step] - parted, 0) + USUAL_MIXING * (restChance - seenChance);
      this.steps.push(step);
      rows.push([
        ...inside,
        across,
        firstChance,
        secondChance,
        acrossChance,
        rest,
        restChance,
        insideCount,
        acrossCount,
      ]);
    }
    const totalsOf = (column: number) => {
      const totals = new Float64Array(rows.length + 1);
      for (const [place, row] of rows.entries()) totals[place + 1] = totals[place] + row[column];
      return totals;
    };
    this.#sums = Object.fromEntries(SUMS.map((name, column) => [name, totalsOf(column)])) as Sums;
    this.#dispersion = Math.max(squares / total || 1, 1);
    const [first, second] = nodes.map(({ size }) => size);
    this.labelCost = logFactorial(first + second) - logFactorial(first) - logFactorial(second);
  }

  /** What the block model's fit gains over these places if the sides are apart. */
  gain(from: number = 0, to: number = this.steps.length): number {
    const [first, second, across, firstChance, secondChance, acrossChance, rest, restChance] =
      SUMS.map((name) => this.#sums[name][to] - this.#sums[name][from]);
    const apart =
      fitOf(first, firstChance) +
      fitOf(second, secondChance) +
      surprise(rest + across, restChance + acrossChance);
    const together =
      fitOf(first + second + across, firstChance + secondChance + acrossChance) +
      surprise(rest, restChance);
    return (apart - together) / this.#dispersion;
  }

  /** When the sides are together and when apart. Each change must bring more evidence than `changeCost`. */
  spells(changeCost: number): Spell[] {
    const stateOf = (from: number, to: number) => {
      const weight = ['first', 'second'].reduce(
        (sum, name) => sum + between(name as keyof Sums, { from, to }),
        0,
      );
      // Being apart takes more densities to describe.
      return this.gain(from, to) > Math.log1p(weight) ? APART : TOGETHER;
    };
    const between = (name: keyof Sums, { from, to }: Omit<Spell, 'state'>) =>
      this.#sums[name][to] - this.#sums[name][from];
    const mixOf = (spell: Spell): Mix => ({
      weights: [between('first', spell) + between('second', spell), between('across', spell)],
      counts: [between('insideCount', spell), between('acrossCount', spell)],
    });
    const proposed = this.#likeliestSpells().map((spell) => ({
      ...spell,
      state: stateOf(spell.from, spell.to),
    }));
    const spells = pruneChanges(
      proposed,
      (before, after) =>
        evidenceOfChange(mixOf(before), mixOf(after), this.#dispersion) - changeCost,
      stateOf,
    );
    const gain = spells.reduce(
      (sum, { from, to, state }) => sum + (state === APART ? this.gain(from, to) : 0),
      0,
    );
    // Many other ways to take sides are nearly as good, so half of the cost is forgiven.
    return gain > this.labelCost / 2
      ? spells
      : [{ from: 0, to: this.steps.length, state: TOGETHER }];
  }

  /** Viterbi's algorithm for two states, on the lead of being apart. */
  #likeliestSpells(): Spell[] {
    const leads: number[] = [];
    for (let place = 0, lead = 0; place < this.steps.length; place++) {
      lead =
        Math.min(Math.max(lead, -SWITCH_COST), SWITCH_COST) + this.gain(place, place + 1) - 0.5;
      leads.push(lead);
    }
    const states = new Uint8Array(leads.length);
    for (let place = leads.length - 1; place >= 0; place--) {
      const isClear = place === leads.length - 1 || Math.abs(leads[place]) > SWITCH_COST;
      states[place] = isClear ? +(leads[place] > 0) : states[place + 1];
    }
    return spellsOf(states);
  }
}
