import { formatCount } from '@driftgraph/core';
import type { EventOptions, LoadedEvents } from '@driftgraph/datasets';
import type { Command } from 'commander';
import { type CommonFlags, defineCommand, perform } from '../command.ts';
import { addReadingFlags } from '../flags.ts';
import { formatColumns } from '../format.ts';

function formatSpan({ graph: { start, end }, layout }: LoadedEvents): string {
  const isDated = layout.timeFormat !== 'number';
  const [first, last] = [start, end].map((time) =>
    new Date(1000 * time).toJSON()?.replace('.000', ''),
  );
  return isDated && first && last ? `${first} to ${last}` : `${start} to ${end}`;
}

export function addInspect(program: Command): void {
  const command = defineCommand(
    program,
    'inspect',
    'Show how a file of events is read, and what is in it.',
    'inspect calls.csv',
    'inspect contacts.txt.gz --columns 2,3,1',
  ).argument('<events>', 'a file of events, or - for standard input');
  addReadingFlags(command).action((path: string, flags: EventOptions & CommonFlags) =>
    perform(flags, async (context) => {
      const { loadEvents, summariseGraph } = await import('@driftgraph/datasets');
      const loaded = await loadEvents(path, flags);
      const { graph, layout, notes, skippedRows } = loaded;
      for (const note of notes) context.onNote(note);
      const [source, target, time, weight] = layout.first.columns;
      const columns = { source, target, time, weight };
      const summary = summariseGraph(graph);
      const roles = Object.entries(columns).filter(([, column]) => column !== undefined);
      const text = formatColumns([
        ['Nodes', `${formatCount(summary.nodes)}${layout.twoSided ? ', users and items' : ''}`],
        ['Events', `${formatCount(summary.events)}, ${graph.directed ? '' : 'un'}directed`],
        ['Times', `${formatCount(summary.timestamps)}, from ${formatSpan(loaded)}`],
        ['Columns', roles.map(([role, column]) => `${role}: ${column}`).join(', ')],
        ['Features', formatCount(summary.eventFeatures)],
        ['Self-loops', formatCount(summary.selfLoops)],
        ['Repeats', formatCount(summary.repeats)],
        [
          'Parts',
          `${formatCount(summary.parts)}, the largest with ${formatCount(summary.largestPart)} of the nodes`,
        ],
      ]);
      return { json: { ...summary, columns, twoSided: layout.twoSided, skippedRows }, text };
    }),
  );
}
