import { findCommunities } from '@driftgraph/clustering';
import { Arena } from '@driftgraph/kernels';
import { expect, test } from 'vitest';
import { nmiOf, planted } from '../../embed/test/graphs.ts';

// Enough nodes that Louvain moves them in batches.
const labelled = planted({ nodes: 140_000, events: 1_100_000, communities: 700, mixing: 0.2 });
const { graph } = labelled;
const bytesOf = ({ posteriors }) =>
  Buffer.concat([posteriors.clusters, posteriors.shares].map(({ buffer }) => Buffer.from(buffer)));

test('a large graph gets its communities, the same on any threads, with progress that keeps rising', async () => {
  const shares = [];
  const onProgress = ({ done, total }) => shares.push(done / total);
  const found = await findCommunities(graph, { threads: 1, onProgress });
  expect(nmiOf(labelled, found.assignments)).toBeGreaterThan(0.99);
  expect(shares).toEqual(shares.toSorted((a, b) => a - b));
  expect(new Set(shares).size).toBeGreaterThan(4);
  expect(shares.indexOf(1)).toBe(shares.length - 1);
  expect(bytesOf(await findCommunities(graph, { threads: 3 })).equals(bytesOf(found))).toBe(true);
});

test('a search that is aborted gives back its memory', async () => {
  const firstFreeByte = () => {
    using arena = new Arena();
    return arena.int32(2 ** 20).byteOffset;
  };
  const before = firstFreeByte();
  const stop = new AbortController();
  const onProgress = () => firstFreeByte() > before && stop.abort();
  await expect(findCommunities(graph, { signal: stop.signal, onProgress })).rejects.toThrow(
    'aborted',
  );
  expect(firstFreeByte()).toBe(before);
});

test('a graph that cannot fit is refused before any work', async () => {
  const huge = Object.create(graph, { eventCount: { value: 4e8 } });
  await expect(findCommunities(huge)).rejects.toThrow(/needs about 6.0 GiB/);
});
