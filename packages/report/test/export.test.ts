import { exportGraph } from '@driftgraph/report';
import Graph from 'graphology';
import gexf from 'graphology-gexf';
import graphml from 'graphology-graphml';
import { expect, test } from 'vitest';
import { graphOf, ODD_IDS } from './samples.ts';

const EVENTS = [
  [0, 1, 0],
  [1, 0, 60],
  [0, 1, 60],
  [2, 9, 7200],
];
const weights = Float32Array.of(1, 2, 0.5, 4);
const assignments = Int32Array.from(ODD_IDS, (_, node) => node % 2);
const text = (clustering, format) => [...exportGraph(clustering, format)].join('');

test.each([
  ['gexf', gexf],
  ['graphml', graphml],
])('graphology reads the ids, communities and weights of %s', (format, reader) => {
  const read = (directed: boolean) =>
    reader.parse(
      Graph,
      text(
        { graph: graphOf(ODD_IDS, EVENTS, { weights, directed }), result: { assignments } },
        format,
      ),
    );
  const [undirected, directed] = [read(false), read(true)];
  expect(undirected.nodes()).toEqual(ODD_IDS.map((id) => id.replace('\u0007', '␇')));
  expect(undirected.mapNodes((_, { cluster }) => cluster)).toEqual([...assignments]);
  const edges = (graph) => graph.mapEdges((_, { weight, events }) => [weight, events]);
  expect(edges(undirected)).toEqual([
    [3.5, 3],
    [4, 1],
  ]);
  expect(edges(directed)).toEqual([
    [1.5, 2],
    [2, 1],
    [4, 1],
  ]);
  expect(directed.type).toBe('directed');
});

test('GEXF has each meeting and each stay, by the file’s clock', () => {
  const windows = [
    [0, 0],
    [0, 1],
    [-1, 1],
  ].map((ids, hour) => ({
    start: 3600 * hour,
    end: 3600 * (hour + 1),
    assignments: Int32Array.from(ids),
  }));
  const graph = graphOf(['a', 'b'], EVENTS.slice(0, 3));
  const xml = text(
    { graph, result: { windows, changes: [] }, dates: true, timeZone: '+02:00' },
    'gexf',
  );
  const spans = [
    ...xml.matchAll(/(?:value="(\d)" )?start="1970-01-01T(\S{5}):00\+02:00" end="\S+T(\S{5})/g),
  ];
  expect(spans.map(([, ...parts]) => parts.join(' ').trim())).toEqual([
    '0 02:00 04:00',
    '0 02:00 03:00',
    '1 03:00 05:00',
    '02:00 02:00',
    '02:01 02:01',
  ]);
});
