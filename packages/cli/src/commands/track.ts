import { InputError } from '@driftgraph/core';
import type { TrackRunOptions } from '@driftgraph/runner';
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
import { describeTimeline } from '../track-text.ts';

/** Every command that trains takes these, so that a script can pass the same flags to each. */
interface NetworkFlags {
  batchSize?: number;
  preset?: string;
  device?: string;
}

/** Read as a file's times are. */
async function readOrigin(text?: string): Promise<number | undefined> {
  if (text === undefined) return undefined;
  const time = (await import('@driftgraph/datasets')).parseTime(text);
  if (!Number.isNaN(time)) return time;
  throw new InputError('--origin must be a number, or a date such as 2024-03-04T00:00+01:00.');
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
    .option(
      '--every <length>',
      'windows of this length: 30m, 1h, 7d, 2w, 1mo, 1y, or a bare number',
    )
    .option('--time-zone <zone>', 'where days begin, such as Europe/Berlin (default: UTC)')
    .option('--origin <time>', 'with --every, when some window starts (default: midnight)')
    .optionsGroup('Model:')
    .option('--clusters <k|auto>', 'the most clusters in a window (default: auto)', clusterCount)
    .option('--causal', 'use no later events for any window')
    .option('--epochs <n>', 'the most passes over the nodes in a round (default: 4)', wholeNumber())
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
        const { batchSize, preset, device, origin, ...options } = flags;
        for (const [flag, given] of Object.entries({
          'batch-size': batchSize,
          preset: preset === 'paper',
          device,
        })) {
          if (given) context.onNote(`Tracking trains no network, so --${flag} changes nothing.`);
        }
        const { runTrack } = await import('@driftgraph/runner');
        const json = await runTrack(
          events,
          { ...options, origin: await readOrigin(origin) },
          context,
        );
        return { json, text: describeTimeline(json, flags.out) };
      }),
  );
}
