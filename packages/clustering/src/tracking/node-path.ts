import { sumOf } from '../blocks/network.ts';
import type { Partition } from '../blocks/partition.ts';
import type { Cells } from './cells.ts';
import {
  evidenceOfChange,
  type Mix,
  probabilityOf,
  pruneChanges,
  type Spell,
  spellsOf,
} from './change-test.ts';
import { NodeTies } from './node-ties.ts';
import { estimateRates, type Rates } from './rates.ts';
import { estimateTransitions, type Transitions } from './transitions.ts';

/** How sure each cell is of its label, and of the change that led to it, if any. */
export interface Certainty {
  readonly labels: Float32Array;
  readonly arrivals: Float32Array;
}

/** The prior chance that a node keeps to two communities at once. */
const SHARE_IN_TWO = 0.05;

function softmax(scores: number[]): number[] {
  const highest = scores.reduce((a, b) => Math.max(a, b));
  const weights = scores.map((score) => Math.exp(score - highest));
  const total = weights.reduce((a, b) => a + b);
  return weights.map((weight) => weight / total);
}

/**
 * Finds a node's path through the communities, given all other nodes'. The likeliest path of a hidden
 * Markov model proposes its changes, and the test of change keeps those that the times bear out.
 */
export class PathFinder {
  readonly #cells: Cells;
  readonly #labels: Int32Array;
  readonly #rates: Rates;
  readonly #transitions: Transitions;
  readonly #ties: NodeTies;
  readonly #sources: Uint8Array;

  constructor(cells: Cells, partition: Partition) {
    this.#cells = cells;
    this.#labels = partition.labels;
    this.#rates = estimateRates(cells, partition);
    this.#transitions = estimateTransitions(cells, partition);
    this.#ties = new NodeTies(cells, partition, this.#rates);
    this.#sources = new Uint8Array(this.#ties.weights.length);
  }

  /** Relabels the node's cells. Returns whether any changed. */
  relabel(node: number): boolean {
    const ties = this.#ties;
    if (!ties.gather(node)) return false;
    const likeliest = (from: number, to: number) => {
      const scores = this.#scoreSpell(from, to);
      return scores.indexOf(Math.max(...scores));
    };
    const proposed = this.#likeliestPath();
    const spells =
      proposed.length > 1
        ? pruneChanges(proposed, (before, after) => this.#logOddsOfChange(before, after), likeliest)
        : [{ ...proposed[0], state: likeliest(0, ties.length) }];
    let isChanged = false;
    for (const { from, to, state } of spells) {
      for (let cell = ties.first + from; cell < ties.first + to; cell++) {
        isChanged ||= this.#labels[cell] !== ties.choices[state];
        this.#labels[cell] = ties.choices[state];
      }
    }
    return isChanged;
  }

  /** Fills in how sure the node's cells are. */
  assess(node: number, { labels, arrivals }: Certainty): void {
    const ties = this.#ties;
    ties.gather(node);
    const { first, length, choices } = ties;
    const spells = spellsOf(
      Array.from(this.#labels.subarray(first, first + length), (label) => choices.indexOf(label)),
    );
    const posteriors = spells.map(({ from, to, state }) => {
      const scores = this.#scoreSpell(from, to);
      // The communities that it has no tie to, all as one.
      const strangers =
        this.#rates.nodeTotal -
        choices.reduce((sum, label) => sum + Math.exp(this.#rates.logSizes[label]), 0);
      return softmax([...scores, Math.log(Math.max(strangers, 0))])[state];
    });
    for (const [i, { from, to }] of spells.entries())
      labels.fill(posteriors[i], first + from, first + to);
    for (let i = 1; i < spells.length; i++) {
      const [before, after] = [spells[i - 1], spells[i]];
      const happened = probabilityOf(this.#logOddsOfChange(before, after));
      const timing = this.#timing(before, after);
      const shown = (place: number) => this.#windowShowing(first + place);
      const isOnTime = sumOf(
        timing.filter((_, j) => shown(before.from + 1 + j) === shown(after.from)),
      );
      arrivals.fill(
        happened * isOnTime * posteriors[i - 1] * posteriors[i],
        first + after.from,
        first + after.to,
      );
      // Had it not happened, the longer spell would hold both.
      const shorter = after.to - after.from <= before.to - before.from ? after : before;
      for (
        let place = before.from, passed = 0;
        place < after.to;
        passed += timing[place++ - before.from] ?? 0
      ) {
        const isInShorter = place >= shorter.from && place < shorter.to;
        labels[first + place] *=
          (place < after.from ? 1 - passed : passed) * (isInShorter ? happened : 1);
      }
    }
  }

  /** The first window in which a change at this cell would show. */
  #windowShowing(cell: number): number {
    const { windows, steps, clock } = this.#cells;
    return windows[cell] + +(clock[steps[cell]].offset > 0);
  }

  /** The posterior of each place, from the second of `before` on, for the change to `after`. */
  #timing(before: Spell, after: Spell): number[] {
    const ties = this.#ties;
    const scores: number[] = [];
    for (let place = before.from + 1, fit = 0; place < after.to; place++) {
      fit += ties.fit(place - 1, before.state) - ties.fit(place - 1, after.state);
      scores.push(fit + this.#logChance(place, before.state, after.state));
    }
    return softmax(scores);
  }

  /** Each choice's log posterior for a whole spell, in which each tie counts once. */
  #scoreSpell(from: number, to: number): number[] {
    const ties = this.#ties;
    return ties.choices.map(
      (label, choice) => ties.sharedFit(from, to, choice) + this.#rates.logSizes[label],
    );
  }

  #logOddsOfChange(before: Spell, after: Spell): number {
    const ties = this.#ties;
    const mixOf = ({ from, to }: Spell): Mix => ({
      weights: [
        ties.sum(ties.weights, from, to, before.state),
        ties.sum(ties.weights, from, to, after.state),
      ],
      counts: [
        ties.sum(ties.counts, from, to, before.state),
        ties.sum(ties.counts, from, to, after.state),
      ],
    });
    const prior =
      this.#logChance(after.from, before.state, after.state) -
      this.#logChance(after.from, before.state, before.state);
    const lead = ({ from, to, state }: Spell, rival: Spell) => {
      let sum = 0;
      for (let place = from; place < to; place++)
        sum += ties.fit(place, state) - ties.fit(place, rival.state);
      return sum;
    };
    // A node that did not change either belongs to one of the two, or has always kept to both.
    const overOne = Math.min(lead(before, after), lead(after, before));
    const overBoth =
      evidenceOfChange(mixOf(before), mixOf(after), ties.dispersion) - Math.log(SHARE_IN_TWO);
    return prior + Math.min(overOne, overBoth);
  }

  #jumpChance(place: number): number {
    const { steps } = this.#cells;
    const cell = this.#ties.first + place;
    const { jumps } = this.#transitions;
    return Math.min(jumps[steps[cell]] - jumps[steps[cell - 1]], 0.5);
  }

  /** The log of the chance to go from one choice to another, or to stay, on the way to the cell at this place. */
  #logChance(place: number, from: number, to: number): number {
    const { first, choices } = this.#ties;
    const step = this.#cells.steps[first + place];
    let chance =
      from === to
        ? 1
        : this.#jumpChance(place) * this.#rates.shares[step * this.#rates.count + choices[to]];
    for (const flow of this.#transitions.joint[step].get(choices[from]) ?? []) {
      // Less one, which may be the node itself.
      const share = (flow.nodes - 1) / flow.fromTotal;
      if (from === to) chance -= share;
      else if (flow.to === choices[to]) chance += share;
    }
    return Math.log(chance);
  }

  /** Viterbi's algorithm. A jump is as likely from anywhere, so it is made from the best choice only. */
  #likeliestPath(): Spell[] {
    const ties = this.#ties;
    const { first, length, choices } = ties;
    const count = choices.length;
    const sources = this.#sources;
    let scores = choices.map((label, choice) => ties.fit(0, choice) + this.#rates.logSizes[label]);
    let next = scores.slice();
    const bestChoice = () => {
      let best = 0;
      for (let choice = 1; choice < count; choice++)
        if (scores[choice] > scores[best]) best = choice;
      return best;
    };
    const offer = (place: number, from: number, to: number) => {
      const score = scores[from] + this.#logChance(place, from, to);
      if (score <= next[to]) return;
      next[to] = score;
      sources[place * count + to] = from;
    };
    for (let place = 1; place < length; place++) {
      const joint = this.#transitions.joint[this.#cells.steps[first + place]];
      const best = bestChoice();
      const jumping = scores[best] + Math.log(this.#jumpChance(place));
      const row = this.#cells.steps[first + place] * this.#rates.count;
      for (let choice = 0; choice < count; choice++) {
        const isLeft = joint.size > 0 && joint.has(choices[choice]);
        next[choice] = scores[choice] + (isLeft ? this.#logChance(place, choice, choice) : 0);
        sources[place * count + choice] = choice;
        const arriving = jumping + this.#rates.logShares[row + choices[choice]];
        if (arriving <= next[choice] || choice === best) continue;
        next[choice] = arriving;
        sources[place * count + choice] = best;
      }
      for (let from = 0; from < count && joint.size > 0; from++) {
        for (const { to } of joint.get(choices[from]) ?? [])
          if (choices.includes(to)) offer(place, from, choices.indexOf(to));
      }
      for (let choice = 0; choice < count; choice++) next[choice] += ties.fit(place, choice);
      const used = scores;
      scores = next;
      next = used;
    }
    const states = new Uint8Array(length);
    for (
      let place = length - 1, state = bestChoice();
      place >= 0;
      state = sources[place-- * count + state]
    )
      states[place] = state;
    return spellsOf(states);
  }
}
