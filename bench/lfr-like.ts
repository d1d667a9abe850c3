// Graphs shaped like the LFR benchmark, written as they are drawn, for sizes that its generator cannot reach.
import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Random } from '@driftgraph/core';

const SIZES = [50, 2000];
/** With an exponent of 2, their mean is 20. */
const DEGREES = [5.5, 200];
const MIXING = 0.4;
const ROWS_AT_ONCE = 2 ** 16;

function writeRows(path: string, header: string, count: number, rowOf: (row: number) => string) {
  writeFileSync(path, `${header}\n`);
  for (let first = 0; first < count; first += ROWS_AT_ONCE) {
    const length = Math.min(ROWS_AT_ONCE, count - first);
    appendFileSync(path, Array.from({ length }, (_, i) => `${rowOf(first + i)}\n`).join(''));
  }
}

/**
 * Writes `events.csv`, with about ten events for each node, and `labels.csv`. Community sizes and
 * degrees follow power laws, the rows are in time order, and neither ids nor times give anything away.
 */
export function writeLfrLike(
  folder: string,
  nodeCount: number,
): { events: string; labels: string } {
  const random = new Random(nodeCount);
  const ids = random.shuffle(new Int32Array(nodeCount).map((_, node) => node));
  const communities = new Int32Array(nodeCount);
  // Pairs of neighbouring ends become events: those within communities, and then all the others.
  const [inner, outer] = [0, 1].map(() => new Int32Array(30 * nodeCount));
  let [innerCount, outerCount] = [0, 0];
  for (let node = 0, community = 0; node < nodeCount; community++) {
    const size = SIZES[0] * (SIZES[1] / SIZES[0]) ** random.next();
    const firstEnd = innerCount;
    for (const end = Math.min(node + size, nodeCount); node < end; node++) {
      communities[node] = community;
      const degree = 1 / (1 / DEGREES[0] - random.next() * (1 / DEGREES[0] - 1 / DEGREES[1]));
      const outside = Math.floor(MIXING * degree + random.next());
      for (let i = outside; i < degree - 0.5; i++) inner[innerCount++] = ids[node];
      for (let i = 0; i < outside; i++) outer[outerCount++] = ids[node];
    }
    innerCount -= innerCount % 2;
    random.shuffle(inner.subarray(firstEnd, innerCount));
  }
  inner.set(random.shuffle(outer.subarray(0, outerCount)), innerCount);
  const eventCount = (innerCount + outerCount) >> 1;
  const order = random.shuffle(new Int32Array(eventCount).map((_, event) => 2 * event));

  const [events, labels] = ['events.csv', 'labels.csv'].map((name) => join(folder, name));
  writeRows(events, 'source,target,time', eventCount, (row) => {
    return `${inner[order[row]]},${inner[order[row] + 1]},${row >> 1}`;
  });
  writeRows(labels, 'node,label', nodeCount, (node) => `${ids[node]},${communities[node]}`);
  return { events, labels };
}
