import { deriveSeed, Random } from '@driftgraph/core';
import type { TemporalGraph } from '@driftgraph/temporal-graph';
import type { Pairs } from '../backbone.ts';
import { SeenPairs } from './seen-pairs.ts';
import { nextTimeBoundary } from './time-split.ts';

/** Where an event's pairs stand: any past pair, its own, a past one of its source, then random ones. */
export const PAST_PAIR = 0;
export const TRUE_PAIR = 1;
export const HISTORICAL_PAIR = 2;
export const FIRST_RANDOM_PAIR = 3;

/** Draws until one is allowed this often, and only then lists those that are. */
const QUICK_TRIES = 8;

/** The position of one of `nodes` that is allowed. */
function drawAllowed(
  nodes: readonly number[],
  isAllowed: (node: number, position: number) => boolean,
  random: Random,
): number {
  for (let tries = 0; tries < QUICK_TRIES && nodes.length > 0; tries++) {
    const position = random.below(nodes.length);
    if (isAllowed(nodes[position], position)) return position;
  }
  const allowed = [...nodes.keys()].filter((position) => isAllowed(nodes[position], position));
  return allowed[random.below(allowed.length)] ?? -1;
}

/** Returns a function that gives the pairs that meet at an event's time. Ask in order of time. */
function meetingsIn(events: TemporalGraph): (event: number) => SeenPairs {
  let meeting: SeenPairs;
  return (event) => {
    if (events.times[event] !== events.times[event - 1]) {
      meeting = new SeenPairs(events.slice(event, nextTimeBoundary(events, event + 1)));
    }
    return meeting;
  };
}

/** Draws pairs that do not meet at an event's time. A node is never its own negative. */
export class Negatives {
  readonly #destinations: readonly number[];
  readonly #seen: SeenPairs;
  readonly #random: Random;
  readonly #randomPast: Random;

  /** Random negatives come from `destinations`. `seen` must hold the pairs before the events. */
  constructor(destinations: readonly number[], seen: SeenPairs, seed = 0) {
    this.#destinations = destinations;
    this.#seen = seen;
    this.#random = new Random(seed);
    this.#randomPast = new Random(deriveSeed(seed, 1));
  }

  /** Each event's pairs, with `candidates` random ones. A random one also fills in for a past one. */
  draw(events: TemporalGraph, candidates: number): Pairs {
    const [destinations, seen, random] = [this.#destinations, this.#seen, this.#random];
    const stride = FIRST_RANDOM_PAIR + candidates;
    const size = events.eventCount * stride;
    const [sources, targets] = [new Int32Array(size), new Int32Array(size)];
    const times = new Float64Array(size);
    const meetingAt = meetingsIn(events);
    for (let event = 0; event < events.eventCount; event++) {
      const meeting = meetingAt(event);
      const [source, target] = [events.sources[event], events.targets[event]];
      const isAllowed = (node: number) => node !== source && !meeting.has(source, node);
      const drawFrom = (nodes: readonly number[]) => nodes[drawAllowed(nodes, isAllowed, random)];
      // A source that meets everyone has no negative, so it ties with its own target.
      const drawRandom = () => drawFrom(destinations) ?? target;
      const first = event * stride;
      sources.fill(source, first, first + stride);
      times.fill(events.times[event], first, first + stride);
      targets[first + TRUE_PAIR] = target;
      targets[first + HISTORICAL_PAIR] = drawFrom(seen.partnersOf(source)) ?? drawRandom();
      for (let at = first + FIRST_RANDOM_PAIR; at < first + stride; at++)
        targets[at] = drawRandom();

      const isIdle = (node: number, pair: number) => !meeting.has(node, seen.targets[pair]);
      const past = drawAllowed(seen.sources, isIdle, this.#randomPast);
      sources[first + PAST_PAIR] = seen.sources[past] ?? source;
      targets[first + PAST_PAIR] = seen.targets[past] ?? targets[first + FIRST_RANDOM_PAIR];
    }
    return { sources, targets, times };
  }

  /** For each event in turn, its own pair and then all of its source's negatives. */
  *listAll(events: TemporalGraph): Generator<Pairs> {
    const meetingAt = meetingsIn(events);
    for (let event = 0; event < events.eventCount; event++) {
      const [meeting, source] = [meetingAt(event), events.sources[event]];
      const met = new Set([source, ...meeting.partnersOf(source)]);
      const others = this.#destinations.filter((node) => !met.has(node));
      const targets = new Int32Array(1 + others.length).fill(events.targets[event], 0, 1);
      targets.set(others, 1);
      yield {
        sources: new Int32Array(targets.length).fill(source),
        targets,
        times: new Float64Array(targets.length).fill(events.times[event]),
      };
    }
  }
}
