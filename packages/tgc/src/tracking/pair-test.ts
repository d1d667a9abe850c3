import { boostOf, mixingOf, sumOf } from './block-model.ts';

/** Two groups of nodes in one slice. */
export interface PairCounts {
  readonly sizes: readonly [number, number];
  readonly shares: readonly [number, number];
  readonly inside: readonly [number, number];
  /** The weight of the links between the two, and what it would be if all links were random. */
  readonly cut: number;
  readonly randomCut: number;
  /** The same two for all other pairs of communities. */
  readonly otherCut: number;
  readonly otherRandomCut: number;
  /** The nodes that came from the other of the two, and those that came from anywhere else. */
  readonly switches: number;
  readonly arrivals: number;
}

/** The rates at which a label is charged: a node's first one, and any later one. */
export interface Prices {
  readonly entering: number;
  readonly changing: number;
}

interface PairVerdict {
  /** For each slice, whether the two are better apart. */
  readonly apart: boolean[];
  /** In nats: how much better this is than never apart, and than always apart. */
  readonly overTogether: number;
  readonly overApart: number;
}

/** In nats: the price of stating that two groups part or join, and when. */
const EVENT_COST = 6;
/** Among many tries, some cut of a small community is lucky, by this many nats for each √node. */
const LUCK = 1.5;
/** Most switches in a draw are chance, and explain no links. */
const SWITCH_DISCOUNT = 0.7;

/** The nats that it takes to say which `some` of `all` nodes are meant. */
const choiceCost = (some: number, all: number) =>
  some <= 0 || some >= all
    ? 0
    : some * Math.log(all / some) + (all - some) * Math.log(all / (all - some));

/** Two groups that are apart mix as little as the other communities do, or less if they show it. */
function expectMixing(pairs: PairCounts[]): (pair: PairCounts) => number {
  const ratio = (cut: 'cut' | 'otherCut', randomCut: 'randomCut' | 'otherRandomCut') =>
    (sumOf(pairs, (pair) => pair[cut]) + 1) / (sumOf(pairs, (pair) => pair[randomCut]) + 1);
  const own = ratio('cut', 'randomCut');
  const others = ratio('otherCut', 'otherRandomCut');
  return ({ otherCut, otherRandomCut }) =>
    Math.min(own, mixingOf(otherCut, otherRandomCut, others));
}

/** The log of how much likelier the links are if the two are apart. */
function separation({ shares, inside, cut }: PairCounts, mixing: number): number {
  return (
    inside[0] * Math.log(boostOf(shares[0], mixing)) +
    inside[1] * Math.log(boostOf(shares[1], mixing)) -
    (inside[0] + inside[1] + cut) * Math.log(boostOf(shares[0] + shares[1], mixing))
  );
}

/**
 * Finds the slices in which two groups are better apart, by the Viterbi algorithm. Being apart must
 * explain the links well enough to pay for saying who is in which.
 * A slice in which one of them is empty is undefined.
 */
export function testPair(pairs: (PairCounts | undefined)[], prices: Prices): PairVerdict {
  const mixingIn = expectMixing(pairs.filter((pair) => pair !== undefined));
  let [together, apart, alwaysApart] = [0, -Infinity, 0];
  const wasApart = pairs.map((pair, slice) => {
    const isJoining = apart - EVENT_COST > together;
    const joined = isJoining ? apart - EVENT_COST : together;
    if (!pair) {
      alwaysApart -= pairs[slice - 1] ? EVENT_COST : 0;
      [together, apart] = [joined, -Infinity];
      return { ifTogether: isJoining, ifApart: false };
    }
    const size = pair.sizes[0] + pair.sizes[1];
    const naming = choiceCost(pair.sizes[0], size);
    const parting =
      (slice > 0 ? prices.changing : prices.entering) * (naming + LUCK * Math.sqrt(size)) +
      (slice > 0 ? EVENT_COST : 0);
    const keeping =
      SWITCH_DISCOUNT * prices.changing * choiceCost(pair.switches, size) +
      (prices.entering * naming * pair.arrivals) / size;
    const gain = separation(pair, mixingIn(pair));
    const isStaying = apart - keeping > together - parting;
    [together, apart] = [joined, gain + Math.max(apart - keeping, together - parting)];
    alwaysApart += gain - (pairs[slice - 1] ? keeping : parting);
    return { ifTogether: isJoining, ifApart: isStaying };
  });
  const verdicts = new Array<boolean>(pairs.length);
  for (let slice = pairs.length - 1, isApart = apart > together; slice >= 0; slice--) {
    verdicts[slice] = isApart;
    isApart = isApart ? wasApart[slice].ifApart : wasApart[slice].ifTogether;
  }
  const best = Math.max(together, apart);
  return { apart: verdicts, overTogether: best, overApart: best - alwaysApart };
}
