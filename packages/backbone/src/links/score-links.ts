import { rowOf } from '@driftgraph/core';
import type { Encoder, Pairs } from '../backbone.ts';
import { type ScoreLinksOptions, type SplitScores, scoreSplit } from './protocol.ts';
import type { TimeSplit } from './time-split.ts';

/** The encoder's own scores or, if it has none, −‖z_source − z_target‖². */
export async function scorePairs(encoder: Encoder, pairs: Pairs): Promise<ArrayLike<number>> {
  const scores = encoder.score ? await encoder.score(pairs) : await closeness(encoder, pairs);
  if (scores.length !== pairs.times.length) {
    throw new Error(`The backbone gave ${scores.length} scores for ${pairs.times.length} pairs.`);
  }
  for (let pair = 0; pair < scores.length; pair++) {
    if (Number.isNaN(scores[pair])) throw new Error('The backbone gave a pair the score NaN.');
  }
  return scores;
}

async function closeness(encoder: Encoder, { sources, targets }: Pairs): Promise<Float64Array> {
  const table = await encoder.embeddings();
  return Float64Array.from(sources, (source, pair) => {
    const target = rowOf(table, targets[pair]);
    return -rowOf(table, source).reduce((sum, value, i) => sum + (value - target[i]) ** 2, 0);
  });
}

/**
 * Scores an encoder that was created on `split.training`. It predicts the later events a few at a
 * time and observes them afterwards. In the end it is put back as it was.
 */
export async function scoreLinks(
  encoder: Encoder,
  split: TimeSplit,
  options: ScoreLinksOptions = {},
): Promise<{ validation: SplitScores; test: SplitScores }> {
  const trained = await encoder.save();
  try {
    const score = (pairs: Pairs) => scorePairs(encoder, pairs);
    return await scoreSplit({ score, observe: encoder.observe?.bind(encoder) }, split, options);
  } finally {
    await encoder.restore(trained);
  }
}
