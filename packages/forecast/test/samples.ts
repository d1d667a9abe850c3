import { Random } from '@driftgraph/core';

/** Sixty people, each of whom mostly writes to three friends, and often answers at once. */
export function messages(count: number, seed = 1) {
  const random = new Random(seed);
  const events = [];
  for (let time = 0; time < count; time++) {
    const last = events.at(-1);
    const from = random.below(60);
    const to =
      random.next() < 0.9 ? (from + 1 + random.below(3)) % 60 : (from + 1 + random.below(59)) % 60;
    const answers = last && random.next() < 0.3;
    events.push(
      answers
        ? { source: last.target, target: last.source, time }
        : { source: `n${from}`, target: `n${to}`, time },
    );
  }
  return events;
}

export const sum = (values) => values.reduce((total, value) => total + value, 0);
