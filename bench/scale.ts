// `cluster` on LFR-like graphs of millions of nodes: time, memory, and the longest wait of the event loop.
// Usage: npx tsx bench/scale.ts [MILLIONS:BACKBONE…]. Ten million nodes need 3 GB of disk.
import { CLI, measureNode, scratchFolder } from './harness.ts';
import { printRow } from './labelled-sets.ts';
import { writeLfrLike } from './lfr-like.ts';

const RUNS = ['1:htne', '3:htne', '1:none', '10:none'];
const WATCH_LOOP = `data:text/javascript,
  import { monitorEventLoopDelay } from 'node:perf_hooks';
  const delays = monitorEventLoopDelay();
  delays.enable();
  process.on('exit', () => console.log(delays.max / 1e9));`;

printRow(
  'Nodes',
  'Events',
  'Backbone',
  'Seconds',
  'µs an event',
  'Peak, MB',
  'Longest wait, s',
  'NMI',
);
for (const run of process.argv.length > 2 ? process.argv.slice(2) : RUNS) {
  const [millions, backbone] = run.split(':');
  using folder = scratchFolder();
  const { events, labels } = writeLfrLike(folder.path, 1e6 * Number(millions));
  // Runs without a backbone are compared by their time for each event, which scoring would blur.
  const scoring = backbone === 'none' ? [] : ['--labels', labels];
  const command = [CLI, 'cluster', events, '--backbone', backbone, ...scoring, '--json'];
  const { stdout, seconds, megabytes } = measureNode(['--import', WATCH_LOOP, ...command]);
  const [result, longestWait] = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  printRow(
    result.nodes,
    result.events,
    backbone,
    seconds.toFixed(1),
    ((1e6 * seconds) / result.events).toFixed(2),
    megabytes.toFixed(0),
    longestWait.toFixed(2),
    result.metrics ? (100 * result.metrics.nmi).toFixed(1) : '',
  );
}
