import { timeCell } from '../clock.ts';
import { weightCell } from '../profile/tables.ts';
import { edgesOf, type Network, xml } from './network.ts';

/** Each run of windows that a node spends in one community. */
function staysOf({ windows = [] }: Network, node: number) {
  const stays: { cluster: number; start: number; end: number }[] = [];
  for (const { start, end, assignments } of windows) {
    const [cluster, last] = [assignments[node], stays.at(-1)];
    if (last?.cluster === cluster) last.end = end;
    else stays.push({ cluster, start, end });
  }
  return stays.filter(({ cluster }) => cluster >= 0);
}

/** GEXF 1.2. An edge has a spell for each time at which its pair met. */
export function* gexfLines(network: Network): Generator<string> {
  const { graph, clock, attributes, windows } = network;
  const ids = graph.ids.map(xml);
  const during = (start: number, end: number) =>
    `start="${timeCell(start, clock)}" end="${timeCell(end, clock)}"`;
  yield '<?xml version="1.0" encoding="UTF-8"?>';
  yield '<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">';
  yield `<graph mode="dynamic" defaultedgetype="${graph.directed ? 'directed' : 'undirected'}" timeformat="${clock.dates ? 'dateTime' : 'double'}">`;
  yield '<attributes class="node" mode="static">';
  for (const { name, type } of attributes) {
    yield `<attribute id="${name}" title="${name}" type="${type === 'int' ? 'integer' : type}"/>`;
  }
  yield '</attributes>';
  if (windows) {
    yield '<attributes class="node" mode="dynamic"><attribute id="cluster_in_window" title="cluster_in_window" type="integer"/></attributes>';
  }
  yield '<attributes class="edge" mode="static"><attribute id="events" title="events" type="integer"/></attributes>';
  yield '<nodes>';
  for (const [node, id] of ids.entries()) {
    const values = attributes.map(({ name, valueAt }) => {
      const value = valueAt(node);
      return value === undefined ? '' : `<attvalue for="${name}" value="${value}"/>`;
    });
    const stays = staysOf(network, node).map(
      ({ cluster, start, end }) =>
        `<attvalue for="cluster_in_window" value="${cluster}" ${during(start, end)}/>`,
    );
    yield `<node id="${id}" label="${id}"><attvalues>${values.join('')}${stays.join('')}</attvalues></node>`;
  }
  yield '</nodes><edges>';
  let count = 0;
  for (const { source, target, times, weight } of edgesOf(graph)) {
    yield `<edge id="${count++}" source="${ids[source]}" target="${ids[target]}" weight="${weightCell(weight)}"><attvalues><attvalue for="events" value="${times.length}"/></attvalues><spells>`;
    for (const time of new Set(times)) yield `<spell ${during(time, time)}/>`;
    yield '</spells></edge>';
  }
  yield '</edges></graph></gexf>';
}
