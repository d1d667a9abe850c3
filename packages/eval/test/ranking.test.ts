import { rankAnswer, scoreRanks } from '@driftgraph/eval';
import fc from 'fast-check';
import { expect, test } from 'vitest';

const meanPosition = (scores, own) => {
  const sorted = scores.toSorted((a, b) => b - a);
  return 1 + (sorted.indexOf(own) + sorted.lastIndexOf(own)) / 2;
};

test('a rank is the mean position of its ties, with or without the other right answers', () => {
  const candidates = fc.array(fc.tuple(fc.nat(4), fc.boolean()), { minLength: 1 });
  const property = fc.property(candidates, fc.nat(), (list, draw) => {
    const answer = draw % list.length;
    const scores = list.map(([score]) => score);
    const truths = [...list.keys()].filter((index) => list[index][1]);
    const kept = scores.filter((_, index) => index === answer || !truths.includes(index));
    expect(rankAnswer(scores, answer, truths)).toEqual({
      raw: meanPosition(scores, scores[answer]),
      filtered: meanPosition(kept, scores[answer]),
    });
  });
  fc.assert(property, { seed: 1 });
});

test('a score that is not a number ranks last', () => {
  expect(rankAnswer([Number.NaN, 0, 0], 0).raw).toBe(3);
});

test('right answers that are not candidates filter nothing', () => {
  expect(rankAnswer([2, 1], 1, [1, 5]).filtered).toBe(2);
});

test('every query counts in MRR and hits, and a tie for first is no hit at 1', () => {
  expect(scoreRanks([1, 1.5, 10, 20])).toEqual({
    mrr: (1 + 1 / 1.5 + 0.1 + 0.05) / 4,
    hits1: 0.25,
    hits3: 0.5,
    hits10: 0.75,
  });
});

test('an answer that is no candidate, or a list with no rank, is refused', () => {
  expect(() => rankAnswer([1], 1)).toThrow('not among the 1 candidate.');
  expect(() => scoreRanks([])).toThrow('one rank or more');
  expect(() => scoreRanks([0])).toThrow('at least 1');
});
