import { timeCell } from '../clock.ts';
import { weightCell } from '../profile/tables.ts';
import { clusterAttribute, edgesOf, type Network, xml } from './network.ts';

const key = (kind: 'node' | 'edge', name: string, type: string) =>
  `<key id="${name}" for="${kind}" attr.name="${name}" attr.type="${type}"/>`;
const data = (name: string, value?: string | number) =>
  value === undefined ? '' : `<data key="${name}">${value}</data>`;

/** GraphML has no time, so an edge has its first and last, and a node a column for each window. */
export function* graphmlLines(network: Network): Generator<string> {
  const { graph, clock, windows = [] } = network;
  const ids = graph.ids.map(xml);
  const attributes = network.attributes.concat(
    windows.map(({ assignments }, window) => clusterAttribute(`window${window}`, assignments)),
  );
  yield '<?xml version="1.0" encoding="UTF-8"?>';
  yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">';
  yield key('node', 'label', 'string');
  for (const { name, type } of attributes) yield key('node', name, type);
  yield key('edge', 'weight', 'double');
  yield key('edge', 'events', 'int');
  for (const name of ['first', 'last']) yield key('edge', name, clock.dates ? 'string' : 'double');
  yield `<graph edgedefault="${graph.directed ? 'directed' : 'undirected'}">`;
  for (const [node, id] of ids.entries()) {
    const values = attributes.map(({ name, valueAt }) => data(name, valueAt(node)));
    yield `<node id="${id}">${data('label', id)}${values.join('')}</node>`;
  }
  for (const { source, target, times, weight } of edgesOf(graph)) {
    const values = [
      data('weight', weightCell(weight)),
      data('events', times.length),
      data('first', timeCell(times[0], clock)),
      data('last', timeCell(times[times.length - 1], clock)),
    ];
    yield `<edge source="${ids[source]}" target="${ids[target]}">${values.join('')}</edge>`;
  }
  yield '</graph></graphml>';
}
