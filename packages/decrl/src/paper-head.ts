import { gatherRows, type Parameters, tf } from '@driftgraph/tensor';
import type { Census } from './census.ts';
import { convTransE } from './decoder.ts';
import type { Head } from './head.ts';
import { Numbering } from './numbering.ts';
import type { Settings } from './settings.ts';

/** Equation 15, before the sigmoid: ConvTransE on the pair, times each relation, plus a bias. */
export function paperRelationHead(
  parameters: Parameters,
  { relationCounts }: Census,
  settings: Settings,
): Head {
  const decode = convTransE(parameters, settings);
  const total = relationCounts.reduce((sum, count) => sum + count + 1, 0);
  const logShares = Array.from(relationCounts, (count) => Math.log((count + 1) / total));
  const bias = parameters.create('bias', [logShares.length], logShares);
  return ({ subjects, givens }, encode, drop) => {
    const wanted = new Numbering();
    const ends = [wanted.rowsOf(subjects), wanted.rowsOf(givens)];
    const { entities, relations } = encode(wanted);
    const decoded = decode(gatherRows(entities, ends[0]), gatherRows(entities, ends[1]), drop);
    return tf.add(tf.matMul(decoded, relations, false, true), bias);
  };
}

/** ConvTransE on the subject and the relation, times every entity. */
export function paperEntityHead(
  parameters: Parameters,
  entityCount: number,
  settings: Settings,
): Head {
  const decode = convTransE(parameters, settings);
  const everyone = new Numbering();
  for (let entity = 0; entity < entityCount; entity++) everyone.rowOf(entity);
  return ({ subjects, givens }, encode, drop) => {
    const { entities, relations } = encode(everyone);
    const decoded = decode(gatherRows(entities, subjects), gatherRows(relations, givens), drop);
    return tf.matMul(decoded, entities, false, true);
  };
}
