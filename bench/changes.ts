// Tracking beside true memberships, and the changes that it reports once a log's times are shuffled.
// Usage: npx tsx bench/changes.ts [shuffled]
import { Random } from '@driftgraph/core';
import { readEvents, readTimeline } from '@driftgraph/datasets';
import { scoreClustering } from '@driftgraph/eval';
import { graphFromColumns } from '@driftgraph/temporal-graph';
import { type CommunityTimeline, type TrackedChange, trackCommunities } from '@driftgraph/tgc';
import { dataPath } from './harness.ts';
import { eventsPath, percent, printRow, REAL_SETS } from './labelled-sets.ts';

const DAY = 86_400;
const KNOWN = {
  drift: { windows: 12 },
  'travian-messages': { every: DAY, origin: 1_259_643_600 },
  'ncaa-men': { every: 365 * DAY, origin: Date.parse('1984-07-01') / 1000 },
};
const UNLABELLED = [
  'collegemsg/CollegeMsg.txt.gz',
  'bitcoinotc/soc-sign-bitcoinotc.csv.gz',
  'konect-infectious/out.sociopatterns-infectious',
  'wikipedia/wikipedia.csv.gz',
  'dyglib-enron/events.csv.gz',
];

/** Over the labelled nodes that are active in each window. A switch is a node's id differing from that in its last such window. */
function scoreWindows({ graph, windows }: CommunityTimeline, truth: Map<string, string>[]) {
  const latest = new Map<number, number>();
  let switches = 0;
  const scores = windows.map(({ start, end, assignments }, window) => {
    const degrees = graph.window(start, end).degrees();
    const nodes = [...degrees.keys()].filter(
      (node) => degrees[node] > 0 && truth[window].has(graph.ids[node]),
    );
    for (const node of nodes) {
      switches += +((latest.get(node) ?? assignments[node]) !== assignments[node]);
      latest.set(node, assignments[node]);
    }
    return scoreClustering(
      nodes.map((node) => truth[window].get(graph.ids[node]) ?? ''),
      nodes.map((node) => assignments[node]),
    );
  });
  return [
    percent(...scores.map(({ ami }) => ami)),
    percent(...scores.map(({ nmi }) => nmi)),
    switches,
  ];
}

function recurrence(one: CommunityTimeline, other: CommunityTimeline): string {
  const keyOf = ({ window, kind, node }: TrackedChange) => `${window} ${kind} ${node}`;
  const [sure, found] = [
    one.changes.filter(({ confidence }) => confidence > 0.9),
    new Set(other.changes.map(keyOf)),
  ];
  return `${sure.filter((change) => found.has(keyOf(change))).length} of ${sure.length}`;
}

if (process.argv[2] === 'shuffled') {
  printRow('Log', 'Nodes', 'Changes', 'Causal');
  for (const path of [
    ...Object.keys(REAL_SETS).map(eventsPath),
    ...UNLABELLED.map((file) => dataPath(file)),
  ]) {
    const real = await readEvents(path);
    const graph = graphFromColumns({ ...real, times: new Random(1).shuffle(real.times.slice()) });
    const count = async (causal: boolean) =>
      (await trackCommunities(graph, { windows: 10, causal })).changes.length;
    printRow(path.split('/').at(-2) ?? '', graph.nodeCount, await count(false), await count(true));
  }
} else {
  printRow('Set', 'Causal', 'AMI', 'NMI', 'Switches', 'Changes', 'Sure ones that recur');
  for (const [name, options] of Object.entries(KNOWN)) {
    const graph = await readEvents(eventsPath(name));
    const file = dataPath(name, name === 'drift' ? 'truth.csv.gz' : 'labels-by-window.csv.gz');
    const truth = Object.values(await readTimeline(file));
    for (const causal of [false, true]) {
      const track = (seed: number) => trackCommunities(graph, { ...options, causal, seed });
      const timeline = await track(0);
      printRow(
        name,
        String(causal),
        ...scoreWindows(timeline, truth),
        timeline.changes.length,
        recurrence(timeline, await track(1)),
      );
    }
  }
}
