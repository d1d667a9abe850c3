import { counted, formatCount, InputError } from '@driftgraph/core';
import type { TrackRunOptions, TrackSummary } from '@driftgraph/runner';
import type { Command } from 'commander';
import { type CommonFlags, defineCommand, perform } from '../command.ts';
import {
  addMachineFlags,
  addOutputFlags,
  addReadingFlags,
  clusterCount,
  presetFlag,
  wholeNumber,
} from '../flags.ts';
import { formatColumns, formatScores, formatSeconds } from '../format.ts';

/** Every command that trains takes these, so that a script can pass the same flags to each. */
interface NetworkFlags {
  batchSize?: number;
  preset?: string;
  device?: string;
}

const MOST_WINDOWS_LISTED = 40;
const KINDS = ['births', 'deaths', 'merges', 'splits', 'moves'] as const;

/** Read as a file's times are. */
async function readOrigin(text?: string): Promise<number | undefined> {
  if (text === undefined) return undefined;
  const time = (await import('@driftgraph/datasets')).parseTime(text);
  if (!Number.isNaN(time)) return time;
  throw new InputError('--origin must be a number, or a date such as 2024-03-04T00:00+01:00.');
}

function describe(summary: TrackSummary, out?: string): string {
  const { byWindow, dates, metrics } = summary;
  const formatStart = (time: number) =>
    dates
      ? new Date(time * 1000).toISOString().slice(0, 16).replace('T', ' ')
      : +time.toPrecision(10);
  const rows = byWindow.map(({ start, events, clusters, changes }, window) => [
    window,
    formatStart(start),
    ...[events, clusters, changes].map(formatCount),
  ]);
  return [
    rows.length <= MOST_WINDOWS_LISTED &&
      formatColumns([['Window', 'Start', 'Events', 'Clusters', 'Changes'], ...rows]),
    formatColumns([
      ['Graph', `${counted(summary.nodes, 'node')}, ${counted(summary.events, 'event')}`],
      ['Clusters', `${formatCount(summary.clusters)} over ${counted(summary.windows, 'window')}`],
      ['Changes', KINDS.map((kind) => `${kind} ${formatCount(summary[kind])}`).join(', ')],
      ...(metrics ? [['Mean scores', formatScores(metrics)]] : []),
      ['Time', formatSeconds(summary.seconds.total)],
    ]),
    out ? `The results are in ${out}.` : 'Nothing was written. Pass --out DIR to keep the results.',
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function addTrack(program: Command): void {
  const command = defineCommand(
    program,
    'track',
    'Follow the communities through time: who moved, and which groups merged or split.',
    'track calls.csv --every 7d --out runs/weeks',
    'track calls.csv --windows 12 --clusters 8 --causal',
  )
    .argument('<events>', 'a file with a source, a target and a time in each row')
    .optionsGroup('Windows:')
    .option('--windows <n>', 'this many equal windows', wholeNumber())
    .option('--every <length>', 'windows of this length: 30m, 1h, 7d, 2w, or a bare number')
    .option('--origin <time>', 'with --every, when some window starts (default: midnight UTC)')
    .optionsGroup('Model:')
    .option('--clusters <k|auto>', 'the most clusters in a window (default: auto)', clusterCount)
    .option('--causal', 'use no later events for any window')
    .option(
      '--epochs <n>',
      'final passes, whose votes decide (default: 21, or 11 if causal)',
      wholeNumber(),
    )
    .option('--seed <n>', 'the same seed gives the same bytes (default: 0)', wholeNumber(0))
    .option('--batch-size <n>', 'accepted, but tracking has no batches', wholeNumber())
    .addOption(presetFlag('accepted, but tracking has one set of settings'));
  addOutputFlags(addMachineFlags(command)).option(
    '--labels <file>',
    'one true label for some or all nodes; they only score each window',
  );
  addReadingFlags(command).action(
    (
      events: string,
      flags: Omit<TrackRunOptions, 'origin'> & { origin?: string } & NetworkFlags & CommonFlags,
    ) =>
      perform(flags, async (context) => {
        for (const [flag, given] of Object.entries({
          'batch-size': flags.batchSize,
          preset: flags.preset === 'paper',
          device: flags.device,
        })) {
          if (given) context.onNote(`Tracking trains no network, so --${flag} changes nothing.`);
        }
        const origin = await readOrigin(flags.origin);
        const { runTrack } = await import('@driftgraph/runner');
        const json = await runTrack(events, { ...flags, origin }, context);
        return { json, text: describe(json, flags.out) };
      }),
  );
}
