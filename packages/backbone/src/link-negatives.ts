import type { Random } from '@driftgraph/core';
import type { TemporalGraph } from '@driftgraph/temporal-graph';
import type { Pairs } from './backbone.ts';
import { SeenPairs } from './seen-pairs.ts';
import { nextTimeBoundary } from './time-split.ts';

/** Where an event's pairs stand: its own, its historical negative, then its random negatives. */
export const TRUE_PAIR = 0;
export const HISTORICAL_PAIR = 1;
export const FIRST_RANDOM_PAIR = 2;

/** Draws until one is allowed this often, and only then lists those that are. */
const QUICK_TRIES = 8;

function drawAllowed(
  nodes: readonly number[],
  isAllowed: (node: number) => boolean,
  random: Random,
): number | undefined {
  for (let tries = 0; tries < QUICK_TRIES && nodes.length > 0; tries++) {
    const node = nodes[random.below(nodes.length)];
    if (isAllowed(node)) return node;
  }
  const allowed = nodes.filter(isAllowed);
  return allowed[random.below(allowed.length)];
}

interface NegativeSources {
  /** The nodes that a random negative is drawn from. */
  readonly destinations: readonly number[];
  /** The pairs seen before the events. */
  readonly seen: SeenPairs;
  readonly random: Random;
}

/**
 * For each event, its pair and then its source's negatives. A negative is never the source, nor a
 * node that it really meets at that time. A source with no former partner to spare gets a random
 * node as its historical negative.
 */
export function drawPairs(
  events: TemporalGraph,
  candidates: number,
  { destinations, seen, random }: NegativeSources,
): Pairs {
  const stride = FIRST_RANDOM_PAIR + candidates;
  const size = events.eventCount * stride;
  const [sources, targets] = [new Int32Array(size), new Int32Array(size)];
  const times = new Float64Array(size);
  let meeting: SeenPairs;
  for (let event = 0; event < events.eventCount; event++) {
    if (events.times[event] !== events.times[event - 1]) {
      meeting = new SeenPairs(events.slice(event, nextTimeBoundary(events, event + 1)));
    }
    const [source, target] = [events.sources[event], events.targets[event]];
    const isAllowed = (node: number) => node !== source && !meeting.has(source, node);
    // A source that meets everyone has no negative, so it ties with its own target.
    const drawRandom = () => drawAllowed(destinations, isAllowed, random) ?? target;
    const first = event * stride;
    sources.fill(source, first, first + stride);
    times.fill(events.times[event], first, first + stride);
    targets[first + TRUE_PAIR] = target;
    targets[first + HISTORICAL_PAIR] =
      drawAllowed(seen.partnersOf(source), isAllowed, random) ?? drawRandom();
    for (let at = first + FIRST_RANDOM_PAIR; at < first + stride; at++) targets[at] = drawRandom();
  }
  return { sources, targets, times };
}
