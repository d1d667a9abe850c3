import { inSpans, mapped, type Work } from '@driftgraph/core/internal';
import { accumulate } from '../profile/ties.ts';
import type { Events } from '../report.ts';
import type { Partners } from './page-data.ts';

/** The partners of each event at each listed node: 2 × partner where the node sent it, and 1 more where it received it. */
function* meetingsByPlace({ sources, targets }: Events, counts: Int32Array, placeOf: Int32Array) {
  const starts = new Int32Array(counts.length + 1);
  starts.set(counts);
  const meetings = yield* mapped(new Int32Array(accumulate(starts)[counts.length]));
  yield* inSpans(sources.length, (first, end) => {
    for (let event = first; event < end; event++) {
      const source = sources[event];
      const target = targets[event];
      if (placeOf[source] >= 0) meetings[--starts[placeOf[source]]] = 2 * target;
      if (placeOf[target] >= 0 && source !== target)
        meetings[--starts[placeOf[target]]] = 2 * source + 1;
    }
  });
  return { starts, meetings };
}

/** At most `most` for each of the `listed` nodes. `placeOf` is a node's place among those, or −1. */
export function* mainPartners(
  graph: Events,
  eventCounts: Int32Array,
  listed: Int32Array,
  placeOf: Int32Array,
  most: number,
): Work<Partners> {
  const { starts, meetings } = yield* meetingsByPlace(
    graph,
    listed.map((node) => eventCounts[node]),
    placeOf,
  );
  const [tally, sentTally, met] = [0, 1, 2].map(() => new Int32Array(graph.ids.length));
  const [nodes, events, sent] = [0, 1, 2].map(() => new Int32Array(most * listed.length + 1));
  const counts = new Int32Array(listed.length);
  const offsets = new Int32Array(listed.length + 1);
  const listPartners = (place: number) => {
    let count = 0;
    for (let at = starts[place]; at < starts[place + 1]; at++) {
      const partner = meetings[at] >> 1;
      if (tally[partner]++ === 0) met[count++] = partner;
      sentTally[partner] += 1 - (meetings[at] & 1);
    }
    const start = offsets[place];
    let end = start;
    for (let at = 0; at < count; at++) {
      const partner = met[at];
      const hasRoom = end < start + most || events[end - 1] < tally[partner];
      if (hasRoom && placeOf[partner] >= 0) {
        let slot = end;
        for (; slot > start && events[slot - 1] < tally[partner]; slot--) {
          nodes[slot] = nodes[slot - 1];
          events[slot] = events[slot - 1];
          sent[slot] = sent[slot - 1];
        }
        nodes[slot] = placeOf[partner];
        events[slot] = tally[partner];
        sent[slot] = sentTally[partner];
        end = Math.min(end + 1, start + most);
      }
      tally[partner] = sentTally[partner] = 0;
    }
    counts[place] = count;
    offsets[place + 1] = end;
  };
  yield* inSpans(
    listed.length,
    (first, end) => {
      for (let place = first; place < end; place++) listPartners(place);
    },
    1 + meetings.length / listed.length,
  );
  const used = (column: Int32Array) => column.subarray(0, offsets[listed.length]);
  return {
    counts,
    offsets,
    nodes: used(nodes),
    events: used(events),
    sent: graph.directed ? used(sent) : undefined,
  };
}
