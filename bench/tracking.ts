// Tracking on a generated graph and on one ten times its size, and the report's share of a run.
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { driftingGraph, getDataset } from '@driftgraph/datasets';
import { trackCommunities } from '@driftgraph/tgc';
import { alternate, runCli, scratchFolder, secondsOf } from './harness.ts';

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

using folder = scratchFolder();
const out = join(folder.path, 'run');
runCli('cluster', (await getDataset('arxivai')).path, '--clusters', 5, '--out', out);
const { seconds } = JSON.parse(readFileSync(join(out, 'run.json'), 'utf8')).results;
const megabytes = statSync(join(out, 'report.html')).size / 1e6;
const share = (100 * seconds.report) / (seconds.total - seconds.report);
console.log(
  `arXivAI's report: ${megabytes.toFixed(2)} MB, ${seconds.report.toFixed(2)} s, adding ${share.toFixed(1)}%`,
);
