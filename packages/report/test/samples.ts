import { findChanges } from '@driftgraph/clustering';
import { driftingGraph } from '@driftgraph/datasets';
import type { Report } from '@driftgraph/report';

export const ODD_IDS = [
  '</script><script>alert(1)</script>',
  '<img src=x onerror=alert(1)>',
  '"><b>bold</b>',
  "<!-- O'Brien &amp; $& Zoë",
  '=1+1',
  'South_Korea',
  'Søren Kierkegaard',
  `${'long-'.repeat(20)}a`,
  `${'long-'.repeat(20)}b`,
  'tab\tand "quote", bell\u0007',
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

// Node 0 moves by itself in the last window.
export const MOVE = { from: truth[4][0], to: truth[4][0] === 30 ? 31 : 30 };
truth[5] = truth[5].with(0, MOVE.to);

export const graphOf = (ids: string[], events: number[][], more = {}) => ({
  ids,
  sources: Int32Array.from(events, ([source]) => source),
  targets: Int32Array.from(events, ([, target]) => target),
  times: Float64Array.from(events, ([, , time]) => time).sort(),
  ...more,
});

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
      changes: [3, 5].flatMap((window) =>
        findChanges(truth[window - 1], truth[window]).map((change) => ({
          ...change,
          window,
          confidence: 0.75,
        })),
      ),
    },
  },
};

const support = [{ subject: ODD_IDS[0], relation: 'visits', object: ODD_IDS[5], time: 86_400 }];
const prediction = { ...support[0], chance: 0.4, occurrences: 3, support };

export const forecastReport: Report = {
  title: 'Forecast',
  forecast: {
    dates: true,
    after: 2 * 86_400,
    likeliest: [prediction],
    bySubject: [
      [ODD_IDS[0], [prediction]],
      [ODD_IDS[5], [{ ...prediction, subject: ODD_IDS[5], object: ODD_IDS[4], chance: 0.1 }]],
    ],
    entityCount: 9,
    surprising: [{ ...support[0], surprise: 12.34 }],
    recentCount: 5,
  },
  details: { charts: [{ kind: 'line', title: 'Loss', series: [{ name: 'Loss', y: [0.25] }] }] },
};
