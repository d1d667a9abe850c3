// Tracking on a generated graph and on one ten times its size.
import { driftingGraph } from '@driftgraph/datasets';
import { trackCommunities } from '@driftgraph/tgc';
import { alternate, secondsOf } from './harness.ts';

const generate = (nodes: number) =>
  driftingGraph({ nodes, events: 30 * nodes, communities: 8, mixing: 0.3, migration: 0.6 }).graph;
const [usual, tenfold] = [2000, 20_000].map(generate);
const { smoothed, causal } = await alternate({
  smoothed: () => secondsOf(() => trackCommunities(usual, { windows: 12 })),
  causal: () => secondsOf(() => trackCommunities(usual, { windows: 12, causal: true })),
});
console.log(`60,000 events, 12 windows: ${smoothed.toFixed(2)} s, causal ${causal.toFixed(2)} s`);
const large = await secondsOf(() => trackCommunities(tenfold, { windows: 12 }));
console.log(
  `Ten times the nodes and events: ${large.toFixed(1)} s, ${(large / smoothed).toFixed(1)}× that`,
);
