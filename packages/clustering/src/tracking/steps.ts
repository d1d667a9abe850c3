import { firstAtOrAfter } from '@driftgraph/temporal-graph';
import { type Events, presenceOf, type Window } from './window.ts';

/** A step of the model's own time, which lasts until the next begins. */
export interface Step {
  readonly window: number;
  readonly firstEvent: number;
  /** −1, 0 or 1: it lies before, at or after the middle of its window. */
  readonly offset: number;
}

/** Thinner windows are pooled into one step: each would cost as much as a full one, and say too little. */
const LEAST_EVENTS_PER_NODE = 1 / 3;
/** In a window with few events for each node, their order helps to tell a move from noise. */
const THIRDS_FROM = 1.5;
const THIRDS_UP_TO = 4;

function thirdsOf(
  times: Float64Array,
  { start, end, firstEvent, endEvent }: Window,
  window: number,
): Step[] | undefined {
  const bounds = [1, 2].map((third) =>
    firstAtOrAfter(times, start + (third * (end - start)) / 3, firstEvent, endEvent),
  );
  const firsts = [firstEvent, ...bounds];
  const isEven = firsts.every(
    (first, i) => 6 * ((firsts[i + 1] ?? endEvent) - first) >= endEvent - firstEvent,
  );
  return isEven
    ? firsts.map((first, i) => ({ window, firstEvent: first, offset: i - 1 }))
    : undefined;
}

/** Three steps for a window, one, or one for several. */
export function stepsOf(events: Events, windows: readonly Window[]): Step[] {
  const { first, last } = presenceOf(events, windows);
  const arrivals = new Int32Array(windows.length + 1);
  for (let node = 0; node < events.nodeCount; node++) {
    if (last[node] < 0) continue;
    arrivals[first[node]]++;
    arrivals[last[node] + 1]--;
  }
  const steps: Step[] = [];
  let [present, pooled] = [0, Infinity];
  for (const [window, { firstEvent, endEvent }] of windows.entries()) {
    present += arrivals[window];
    const count = endEvent - firstEvent;
    if (count > 0 && Math.max(pooled, count) >= LEAST_EVENTS_PER_NODE * present) {
      const isSparse =
        windows.length > 1 && count >= THIRDS_FROM * present && count <= THIRDS_UP_TO * present;
      const thirds = isSparse && thirdsOf(events.times, windows[window], window);
      steps.push(...(thirds || [{ window, firstEvent, offset: 0 }]));
      pooled = 0;
    }
    pooled += count;
  }
  return steps;
}
