import { findChanges } from '@driftgraph/clustering';
import { driftingGraph } from '@driftgraph/datasets';
import type { Report } from '@driftgraph/report';

export const ODD_IDS = [
  '</script><script>alert(1)</script>',
  '<img src=x onerror=alert(1)>',
  '"><b>bold</b>',
  "<!-- O'Brien &amp; $& Zoë",
];

const { graph: planted, truth } = driftingGraph({
  nodes: 1200,
  events: 12_000,
  communities: 40,
  windows: 6,
  migration: 0,
  skew: 0.3,
  changes: [{ kind: 'merge', window: 3, community: 7, into: 2 }],
});
// The first nodes are the most active, so they are listed as central members too.
export const graph = { ...planted, ids: planted.ids.map((id, node) => ODD_IDS[node] ?? id) };
export { truth };

export const fixedReport: Report = {
  title: ODD_IDS[0],
  figures: { [ODD_IDS[1]]: ODD_IDS[2] },
  clustering: { graph, result: { assignments: truth[0] } },
  charts: [
    { kind: 'line', title: ODD_IDS[1], series: ODD_IDS.map((name) => ({ name, y: [2, 1] })) },
  ],
  tables: [{ title: 'Table', header: ODD_IDS, rows: [ODD_IDS] }],
};

export const timelineReport: Report = {
  title: 'Timeline',
  clustering: {
    graph,
    result: {
      windows: truth.map((assignments, i) => ({
        start: 2000 * i,
        end: 2000 * (i + 1),
        assignments,
      })),
      changes: findChanges(truth[2], truth[3]).map((change) => ({ window: 3, ...change })),
    },
  },
};
