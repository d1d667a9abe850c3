import {
  Activity,
  buildTimeline,
  fitActivity,
  History,
  takeSurvey,
} from '@driftgraph/forecast/internal';
import { factsFromRecords } from '@driftgraph/temporal-graph';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sum } from './samples.ts';

const someFacts = fc
  .array(
    fc.record({ subject: fc.nat(5), relation: fc.nat(2), object: fc.nat(5), time: fc.nat(12) }),
    { minLength: 1, maxLength: 60 },
  )
  .map((records) => buildTimeline(factsFromRecords(records)));

function historyOf(timeline) {
  const end = timeline.times.length;
  return new History(timeline.graph.ids, timeline.relationCount, takeSurvey(timeline, end)).advance(
    timeline,
    end,
  );
}

test('counts, ages and the order of partners are those of a scan of all events', () => {
  const holds = fc.property(someFacts, (timeline) => {
    const { graph, relations } = timeline;
    const { ties, triples, tallies, tiesOfEntity, step } = historyOf(timeline);
    const events = [...relations.keys()];
    for (const event of events) {
      const [subject, object] = [graph.sources[event], graph.targets[event]];
      const own = events.filter((other) => graph.sources[other] === subject);
      const same = own.filter(
        (other) => graph.targets[other] === object && relations[other] === relations[event],
      );
      const triple = triples.find(ties.find(subject, object), relations[event]);
      expect(tallies.triples.total(triple)).toBe(same.length);
      expect(tallies.triples.last(triple)).toBe(graph.times[same.at(-1)]);
      // The shortest half-life is half a step.
      const quick = sum(same.map((other) => 0.25 ** (step - graph.times[other])));
      expect(tallies.triples.read(triple, step, new Float64Array(6))[0]).toBeCloseTo(quick, 5);

      const partners = [];
      for (let tie = tiesOfEntity.first(subject); tie >= 0; tie = tiesOfEntity.next(tie))
        partners.push(ties.right(tie));
      expect(partners).toEqual([...new Set(own.reverse().map((other) => graph.targets[other]))]);
    }
  });
  fc.assert(holds, { seed: 1, numRuns: 30 });
});

test("an event's weight falls about as its age to the power of −0.6", () => {
  const records = Array.from({ length: 300 }, (_, time) => ({
    subject: time,
    relation: 0,
    object: 'hub',
    time,
  }));
  const timeline = buildTimeline(factsFromRecords(records));
  const { tallies, step } = historyOf(timeline);
  for (const age of [1, 3, 10, 30, 100]) {
    const weight = tallies.entities.weight(timeline.graph.indexOf(String(step - age)), step);
    expect(Math.abs(Math.log(weight / age ** -0.6))).toBeLessThan(0.25);
  }
});

test("who acts next is a distribution, whose sums over subjects are each relation's share", () => {
  const holds = fc.property(someFacts, (timeline) => {
    const history = historyOf(timeline);
    const activity = new Activity(history, fitActivity([]));
    const shares = [...Array(timeline.relationCount).keys()].map((relation) => {
      const inverse = history.inverseOf(relation);
      const seen = sum(
        history.objectsFor(inverse).map((subject) => activity.of(subject, relation)),
      );
      const unseen = history.unseenFor(inverse) * activity.of(-1, relation);
      expect(seen + unseen).toBeCloseTo(activity.ofRelation(relation), 4);
      return seen + unseen;
    });
    expect(sum(shares)).toBeCloseTo(1, 4);
  });
  fc.assert(holds, { seed: 1, numRuns: 30 });
});
