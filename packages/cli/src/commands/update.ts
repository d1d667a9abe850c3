import { formatCount } from '@driftgraph/core';
import type { UpdateRunOptions } from '@driftgraph/runner';
import type { Command } from 'commander';
import { type CommonFlags, defineCommand, perform } from '../command.ts';
import { addReadingFlags, addResultFlags, addTrainingFlags } from '../flags.ts';
import { describeForecastUpdate } from '../forecast-text.ts';
import { describeModel } from '../model-text.ts';
import { describeTimeline } from '../track-text.ts';

export function addUpdate(program: Command): void {
  const command = defineCommand(
    program,
    'update',
    'Add new events to a saved model, keeping its cluster ids.',
    'update runs/calls today.csv',
    'update runs/calls today.csv --out runs/calls-today',
  )
    .argument(
      '<dir>',
      'the folder of a cluster, track or forecast train run, which changes in place unless --out is given',
    )
    .argument('<events>', 'new events, laid out as the first ones were')
    .option('--backbone <module>', 'your own backbone, if the model was fitted with one');
  addReadingFlags(addResultFlags(addTrainingFlags(command))).action(
    (dir: string, events: string, flags: UpdateRunOptions & CommonFlags) =>
      perform(flags, async (context) => {
        const { runUpdate } = await import('@driftgraph/runner');
        const json = await runUpdate(dir, events, flags, context);
        if ('facts' in json) return { json, text: describeForecastUpdate(json, flags.out ?? dir) };
        const [newEvents, newNodes, moved] = [json.newEvents, json.newNodes, json.moved].map(
          formatCount,
        );
        const changes = `New events: ${newEvents}. New nodes: ${newNodes}. Nodes that changed cluster: ${moved}.`;
        if ('byWindow' in json)
          return { json, text: `${changes}\n\n${describeTimeline(json, flags.out ?? dir)}` };
        const text = `${changes}\n\n${describeModel(json)}\n\nThe results are in ${flags.out ?? dir}.`;
        return { json, text };
      }),
  );
}
