import { checkNumber, counted, InputError } from '@driftgraph/core';
import { type FactSplits, type Facts, joinFacts } from '@driftgraph/temporal-graph';
import { leastIndex } from 'd3-array';
import { buildTimeline, snapshotStart, type Timeline } from '../timeline.ts';

/** All of the facts, and the steps at which validation and the test start. */
export interface Periods {
  readonly facts: Facts;
  readonly every?: number;
  readonly timeline: Timeline;
  readonly validStart: number;
  /** The number of steps, where there is no test. */
  readonly testStart: number;
}

const MOST_RELATIONS = 5000;
const HELD_OUT_SHARE = 0.1;
/** More snapshots than this, with fewer facts each, are too thin to learn from one by one. */
const THIN = { snapshots: 1000, facts: 20 };
const [MINUTE, HOUR, DAY] = [60, 3600, 86400];
/** Round lengths, both as plain numbers and as seconds. */
const ROUND_LENGTHS = [
  1,
  2,
  5,
  10,
  30,
  MINUTE,
  10 * MINUTE,
  HOUR,
  6 * HOUR,
  DAY,
  7 * DAY,
  30 * DAY,
];

/** The first round length of time from `least` on. */
export function roundLength(least: number): number | undefined {
  const round = least > 0.1 ? ROUND_LENGTHS.find((length) => length >= least) : undefined;
  return round ?? (10 ** Math.ceil(Math.log10(least)) || undefined);
}

/** A snapshot length for facts that are stamped too finely to be grouped by their times. */
function chooseEvery(facts: Facts): number | undefined {
  const snapshots = facts.snapshotOffsets().length - 1;
  if (snapshots <= THIN.snapshots || facts.factCount >= THIN.facts * snapshots) return undefined;
  const wanted = Math.min(THIN.snapshots, facts.factCount / 5);
  // The outer hundredths are left out, so that a stray date cannot stretch the snapshots.
  const [first, last] = [0.01, 0.99].map((share) => facts.times[(share * facts.factCount) | 0]);
  return roundLength((last - first) / wanted);
}

function checkOrder(parts: [string, Facts][]): void {
  parts.slice(1).forEach(([name, { times }], index) => {
    const [earlierName, earlier] = parts[index];
    const end = earlier.times[earlier.factCount - 1];
    if (times[0] >= end) return;
    throw new InputError(
      `The ${name} facts start at time ${times[0]}, before the ${earlierName} facts end at ${end}. A forecast needs splits that follow each other: put all facts in one file to have it split by time.`,
    );
  });
}

/** The step, from `least` on, at which a tenth of all events before step `end` start. */
function holdOut({ offsets, times }: Timeline, end: number, least: number): number {
  const wanted = offsets[end] - HELD_OUT_SHARE * offsets[times.length];
  const start = leastIndex(offsets, (offset) => Math.abs(offset - wanted)) as number;
  return Math.min(Math.max(start, least), end - 1);
}

/** Splits a log's events, as facts, into about 80%, 10% and 10%. Each time is a step. */
export function splitEvents(facts: Facts): Periods {
  const timeline = buildTimeline(facts);
  const steps = timeline.times.length;
  if (steps < 4) {
    throw new InputError(
      `The events fall at ${counted(steps, 'time')}, but training needs at least two, with one more for validation and one for the test.`,
    );
  }
  const testStart = holdOut(timeline, steps, 3);
  return { facts, timeline, validStart: holdOut(timeline, testStart, 2), testStart };
}

/** Keeps only the last tenth of a timeline apart, for validation. */
export function splitWithoutTest(facts: Facts, timeline: Timeline): Periods {
  const testStart = timeline.times.length;
  return { facts, timeline, validStart: holdOut(timeline, testStart, 2), testStart };
}

/**
 * Splits at snapshots. Facts that are not split give about 80%, 10% and 10%. Missing validation is
 * the end of the training facts, and a snapshot that two splits share goes to the later one.
 */
export function splitFacts(data: Facts | FactSplits, givenEvery?: number): Periods {
  const splits: FactSplits = 'train' in data ? data : { train: data };
  const parts = (['train', 'valid', 'test'] as const).flatMap((name): [string, Facts][] =>
    splits[name]?.factCount ? [[name, splits[name]]] : [],
  );
  checkOrder(parts);
  const facts = joinFacts(splits.train, ...parts.slice(1).map(([, part]) => part));
  if (facts.relationCount > MOST_RELATIONS) {
    throw new InputError(
      `There are ${facts.relationCount} different relations, and the limit is ${MOST_RELATIONS}. Check that the columns are subject, relation, object and time.`,
    );
  }
  if (givenEvery !== undefined) checkNumber('every', givenEvery, 1e-9);
  const every = givenEvery ?? chooseEvery(facts);
  const timeline = buildTimeline(facts, every);
  const { times } = timeline;

  const startOf = (part?: Facts) =>
    part?.factCount ? times.indexOf(snapshotStart(part.times[0], every)) : undefined;
  const testStart =
    parts.length > 1 ? (startOf(splits.test) ?? times.length) : holdOut(timeline, times.length, 3);
  const validStart = startOf(splits.valid) ?? holdOut(timeline, testStart, 2);
  if (validStart < 2 || validStart >= testStart) {
    const remedy = every ? 'a shorter snapshot length (every)' : 'facts from more times';
    throw new InputError(
      `The facts fall in ${counted(times.length, 'snapshot')}, but training needs at least two, with one more for validation and one for the test. Give ${remedy}.`,
    );
  }
  return { facts, every, timeline, validStart, testStart };
}
