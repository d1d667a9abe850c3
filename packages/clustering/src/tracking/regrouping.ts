import type { Random } from '@driftgraph/core';
import type { Work } from '@driftgraph/core/internal';
import { staticGraph } from '@driftgraph/temporal-graph';
import { FEWEST_TO_DIVIDE } from '../blocks/divide.ts';
import { lookUp, membersOf, nodesOf, numberBySize, type Partition } from '../blocks/partition.ts';
import { proposeBlocks } from '../blocks/refine.ts';
import { Tally } from '../blocks/tally.ts';
import type { Cells } from './cells.ts';
import { estimateRates, type Rates } from './rates.ts';
import { estimateTransitions } from './transitions.ts';
import { APART, NO_SIDE, TwoSides } from './two-sides.ts';

/** With fewer ties for each node, no split could pay for its labels. */
const LEAST_TIES_PER_NODE = 1;

/** Merges and splits communities, for all of the time or for a part of it. */
export class Regrouping {
  readonly #cells: Cells;
  readonly #labels: Int32Array;
  readonly #rates: Rates;
  /** Each community's cells, in the order of their steps. */
  readonly #members: Int32Array[];
  readonly #sides: Int8Array;
  /** Scratch: a number for each node, or −1. */
  readonly #marks: Int32Array;
  /** The nats that it takes to say which communities change, and when. */
  readonly #changeCost: number;

  constructor(cells: Cells, partition: Partition) {
    const { labels, count } = partition;
    const members = membersOf({ labels: lookUp(labels, cells.byStep), count });
    this.#cells = cells;
    this.#labels = labels;
    this.#rates = estimateRates(cells, partition);
    this.#members = Array.from({ length: count }, (_, label) =>
      lookUp(cells.byStep, nodesOf(members, label)),
    );
    this.#sides = new Int8Array(labels.length).fill(NO_SIDE);
    this.#marks = new Int32Array(cells.offsets.length).fill(-1);
    this.#changeCost = 2 * Math.log(cells.stepCount * (count + 1));
  }

  get partition(): Partition {
    return { labels: this.#labels, count: this.#members.length };
  }

  /** Asks of each two close communities when they are one. Returns whether any cell changed. */
  *mergePairs(): Work<boolean> {
    let isChanged = false;
    for (const [a, b] of this.#closePairs()) {
      const [larger, smaller] =
        this.#members[a].length >= this.#members[b].length ? [a, b] : [b, a];
      if (this.#members[smaller].length === 0) continue;
      const { steps } = this.#cells;
      const members = Int32Array.from(
        [...this.#members[a], ...this.#members[b]].sort((x, y) => steps[x] - steps[y]),
      );
      const isApart = this.#takeSides(members, smaller);
      isChanged = this.#decide(members, larger, smaller, isApart, 0) || isChanged;
      yield;
    }
    return isChanged;
  }

  /** Looks for blocks within each community: over its whole life, then its halves, and so on, or only ever the later half. */
  *splitCommunities(random: Random, onlyLatest: boolean): Work {
    const { steps } = this.#cells;
    for (let label = 0, count = this.#members.length; label < count; label++) {
      const ranges = [this.#members[label]];
      for (const range of ranges) {
        if (range.length < FEWEST_TO_DIVIDE || !(yield* this.#splitRange(label, range, random)))
          continue;
        const middle = (steps[range[0]] + steps[range[range.length - 1]] + 1) >> 1;
        const cut = range.findIndex((cell) => steps[cell] >= middle);
        if (cut > 0)
          ranges.push(...(onlyLatest ? [] : [range.subarray(0, cut)]), range.subarray(cut));
      }
    }
  }

  /** The ties among some cells, pooled by node as in `cluster`. */
  #pool(members: Int32Array, label: number) {
    const { ties, counts, nodes: nodeOf } = this.#cells;
    const marks = this.#marks;
    const nodes: number[] = [];
    for (const cell of members)
      if (marks[nodeOf[cell]] < 0) marks[nodeOf[cell]] = nodes.push(nodeOf[cell]) - 1;
    const [sources, targets, amounts]: number[][] = [[], [], []];
    for (const cell of members) {
      for (let entry = ties.offsets[cell]; entry < ties.offsets[cell + 1]; entry++) {
        const other = ties.neighbours[entry];
        if (other < cell || this.#labels[other] !== label) continue;
        sources.push(marks[nodeOf[cell]]);
        targets.push(marks[nodeOf[other]]);
        amounts.push(counts[entry]);
      }
    }
    for (const node of nodes) marks[node] = -1;
    const meetings = {
      sources: Int32Array.from(sources),
      targets: Int32Array.from(targets),
      weights: Float32Array.from(amounts),
    };
    return {
      nodes,
      pairs: staticGraph({ ...meetings, nodeCount: nodes.length, eventCount: sources.length }),
    };
  }

  /** Returns whether the range had ties enough to be worth halving. */
  *#splitRange(label: number, range: Int32Array, random: Random): Work<boolean> {
    const stillInside = () => range.filter((cell) => this.#labels[cell] === label);
    const { nodes, pairs } = this.#pool(stillInside(), label);
    const ties = pairs.offsets[nodes.length] / 2;
    if (nodes.length < FEWEST_TO_DIVIDE || ties < LEAST_TIES_PER_NODE * nodes.length) return false;
    const found = yield* proposeBlocks(pairs, random);
    if (!found) return true;
    const pieces = numberBySize(found.labels);
    const marks = this.#marks;
    for (const [i, node] of nodes.entries()) marks[node] = pieces.labels[i];
    for (let piece = 1; piece < pieces.count; piece++) {
      const takeSides = (members: Int32Array) => {
        for (const cell of members) {
          const mark = marks[this.#cells.nodes[cell]];
          this.#sides[cell] = mark === piece ? 1 : mark === 0 ? 0 : NO_SIDE;
        }
        return members;
      };
      const within = takeSides(stillInside());
      const trial = new TwoSides(this.#cells, this.#labels, this.#rates, within, this.#sides);
      for (const cell of within) this.#sides[cell] = NO_SIDE;
      if (trial.gain() <= trial.labelCost) continue;
      const fresh = this.#members.push(new Int32Array()) - 1;
      // The sides were fitted to the range, which flatters it beside other times.
      if (
        !this.#decide(takeSides(this.#members[label]), label, fresh, new Set(), trial.labelCost / 2)
      )
        this.#members.pop();
      yield;
    }
    for (const node of nodes) marks[node] = -1;
    return true;
  }

  /** Where both communities are present a cell's side is its label, and elsewhere its node's usual one. Returns those steps. */
  #takeSides(members: Int32Array, second: number): Set<number> {
    const { steps, nodes } = this.#cells;
    const present = [new Set<number>(), new Set<number>()];
    for (const cell of members) present[+(this.#labels[cell] === second)].add(steps[cell]);
    const isApart = new Set([...present[0]].filter((step) => present[1].has(step)));
    const votes = new Map<number, number>();
    for (const cell of members) {
      if (!isApart.has(steps[cell])) continue;
      this.#sides[cell] = +(this.#labels[cell] === second);
      votes.set(nodes[cell], (votes.get(nodes[cell]) ?? 0) + 2 * this.#sides[cell] - 1);
    }
    for (const cell of members) {
      const vote = votes.get(nodes[cell]);
      if (!isApart.has(steps[cell]) && vote !== undefined) this.#sides[cell] = +(vote > 0);
    }
    return isApart;
  }

  /** Gives the cells, whose sides are set, the label `first` where the sides are together, and one each where they are apart. */
  #decide(
    members: Int32Array,
    first: number,
    second: number,
    isApart: Set<number>,
    extraCost: number,
  ): boolean {
    const [labels, sides] = [this.#labels, this.#sides];
    const pair = new TwoSides(this.#cells, labels, this.#rates, members, sides);
    const spells = pair.steps.length > 0 ? pair.spells(this.#changeCost + extraCost) : [];
    let [place, isChanged] = [0, false];
    for (const cell of members) {
      const step = this.#cells.steps[cell];
      while (place + 1 < spells.length && pair.steps[spells[place + 1].from] <= step) place++;
      const before = labels[cell];
      if (spells.length > 0 && spells[place].state !== APART) labels[cell] = first;
      else if (spells.length > 0 && !isApart.has(step) && sides[cell] !== NO_SIDE)
        labels[cell] = sides[cell] ? second : first;
      isChanged ||= labels[cell] !== before;
      sides[cell] = NO_SIDE;
    }
    if (!isChanged) return false;
    for (const label of [first, second])
      this.#members[label] = members.filter((cell) => labels[cell] === label);
    return true;
  }

  /** Each community with its closest neighbour over all steps, with any that is as close as its own members in a step, and with those that it shares a joint flow with. */
  #closePairs(): number[][] {
    const { ties, steps } = this.#cells;
    const { shares, count } = this.#rates;
    const [overall, inStep] = [new Tally(count), new Tally(count)];
    const keys = new Set<number>();
    const offer = (a: number, b: number) => keys.add(Math.min(a, b) * count + Math.max(a, b));
    for (const [label, members] of this.#members.entries()) {
      for (let i = 0; i < members.length; ) {
        const step = steps[members[i]];
        for (; i < members.length && steps[members[i]] === step; i++)
          inStep.addTies(ties, members[i], this.#labels);
        const densityWith = (other: number) => inStep.sums[other] / shares[step * count + other];
        for (const other of inStep.blocks.subarray(0, inStep.count)) {
          if (other === label) continue;
          overall.add(other, densityWith(other));
          if (
            inStep.sums[other] >= FEWEST_TO_DIVIDE &&
            densityWith(other) >= densityWith(label) / 4
          )
            offer(label, other);
        }
        inStep.clear();
      }
      if (overall.count > 0) offer(label, overall.heaviest());
      overall.clear();
    }
    for (const flows of estimateTransitions(this.#cells, this.partition).joint) {
      for (const { from, to } of [...flows.values()].flat()) offer(from, to);
    }
    return [...keys].map((key) => [Math.floor(key / count), key % count]);
  }
}
