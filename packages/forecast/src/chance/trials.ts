import type { Random } from '@driftgraph/core';
import { PairIndex } from '../history/pair-index.ts';
import type { Predictor, Triple } from '../predictor.ts';
import { asTriple, likeliestRoles } from '../questions/candidates.ts';
import type { Clock } from './clock.ts';

/** A small log gets few cuts, as they would ask about the same events again. */
const CUTS = { least: 8, most: 64, eventsForEach: 100 };
/** At each cut: the likeliest roles, and those of past events. For each: its best objects, and others. */
const ROLES = { likeliest: 8, past: 24 };
const OBJECTS = { likeliest: 4, others: 3 };

/** Some steps from `from` to `to` − 1, evenly spaced in time, each with a whole period to come. */
export function cutsBetween(clock: Clock, from: number, to: number): number[] {
  const { ticks } = clock;
  const span = ticks[to - 1] - 1 - ticks[from - 1];
  const count = Math.ceil(
    Math.min(CUTS.least + clock.eventsBetween(from, to) / CUTS.eventsForEach, CUTS.most),
  );
  const cuts = Array.from({ length: span < -1e-9 ? 0 : count }, (_, cut) =>
    clock.stepAfter(from, (Math.max(span, 0) * cut) / (count - 1)),
  );
  return [...new Set(cuts)];
}

/** Events that someone might ask about at the predictor's step: mostly likely ones, and some not. */
export function drawTriples(predictor: Predictor, random: Random): Triple[] {
  const { timeline, history } = predictor;
  const { graph, relations, offsets } = timeline;
  const end = offsets[history.step];
  const pastEvent = () => end - Math.ceil(end ** (0.4 + 0.6 * random.next()));
  const roles = likeliestRoles(predictor, {}).slice(0, ROLES.likeliest);
  const past = Int32Array.from({ length: ROLES.past }, pastEvent);
  const subjects = Int32Array.of(
    ...roles.map(({ subject }) => subject),
    ...past.map((event) => graph.sources[event]),
  );
  const givens = Int32Array.of(
    ...roles.map(({ relation }) => relation),
    ...past.map((event) => relations[event]),
  );
  const triples = predictor
    .rank('entity', { subjects, givens })
    .flatMap(({ candidates, probabilities }, row) => {
      const order = [...candidates.keys()].sort((a, b) => probabilities[b] - probabilities[a]);
      const others = random.shuffle(order.splice(OBJECTS.likeliest)).slice(0, OBJECTS.others);
      const objects = [...order, ...others].map((at) => candidates[at]);
      const anyone = history.objectsFor(givens[row]);
      return [
        ...[...objects, anyone[random.below(anyone.length)]].map((object) =>
          asTriple(predictor, subjects[row], givens[row], object),
        ),
        // A likely pair, with a relation that it may never have had.
        asTriple(predictor, subjects[row], relations[pastEvent()], objects[0]),
      ];
    });
  return [...new Map(triples.map((triple) => [Object.values(triple).join(), triple])).values()];
}

/** For each triple, the first step from the predictor's to `end` − 1 that has it, or Infinity. */
export function findOutcomes(
  predictor: Predictor,
  triples: readonly Triple[],
  end: number,
): number[] {
  const { timeline, history, undirected } = predictor;
  const { graph, relations, offsets, relationCount } = timeline;
  const [ties, wanted] = [new PairIndex(), new PairIndex()];
  const numbers = triples.map(({ subject, relation, object }) =>
    wanted.add(ties.add(subject, object), relation),
  );
  const firsts = new Array<number>(wanted.size).fill(Infinity);
  for (let event = offsets[history.step]; event < offsets[end]; event += undirected ? 1 : 2) {
    const tie = ties.find(graph.sources[event], graph.targets[event]);
    const number = wanted.find(tie, relations[event] % relationCount);
    if (number >= 0) firsts[number] = Math.min(firsts[number], graph.times[event]);
  }
  return numbers.map((number) => firsts[number]);
}
