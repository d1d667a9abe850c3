import { formatCount } from '@driftgraph/core';
import type { EventOptions, LoadedEvents, LoadedFacts } from '@driftgraph/datasets';
import type { Command } from 'commander';
import { type CommonFlags, defineCommand, perform } from '../command.ts';
import { addReadingFlags } from '../flags.ts';
import { formatColumns } from '../format.ts';

function formatTimes(count: number, start: number, end: number, dates: boolean): string {
  const [first, last] = [start, end].map(
    (time) => (dates && new Date(1000 * time).toJSON()?.replace('.000', '')) || time,
  );
  return `${formatCount(count)}, from ${first} to ${last}`;
}

function nameRoles(roles: string[], { layout }: LoadedEvents | LoadedFacts) {
  const pairs = layout.first.columns.map((column, place) => [roles[place], column]);
  const line = pairs.map((pair) => pair.join(': ')).join(', ');
  return { columns: Object.fromEntries(pairs), line };
}

async function inspectEvents(path: string, options: EventOptions) {
  const { loadEvents, summariseGraph } = await import('@driftgraph/datasets');
  const loaded = await loadEvents(path, options);
  const { graph, layout, notes, skippedRows } = loaded;
  const { columns, line } = nameRoles(['source', 'target', 'time', 'weight'], loaded);
  const summary = summariseGraph(graph);
  const text = formatColumns([
    ['Nodes', `${formatCount(summary.nodes)}${layout.twoSided ? ', users and items' : ''}`],
    ['Events', `${formatCount(summary.events)}, ${graph.directed ? '' : 'un'}directed`],
    ['Times', formatTimes(summary.timestamps, graph.start, graph.end, layout.dates)],
    ['Columns', line],
    ['Features', formatCount(summary.eventFeatures)],
    ['Self-loops', formatCount(summary.selfLoops)],
    ['Repeats', formatCount(summary.repeats)],
    [
      'Parts',
      `${formatCount(summary.parts)}, the largest with ${formatCount(summary.largestPart)} of the nodes`,
    ],
  ]);
  return { json: { ...summary, columns, twoSided: layout.twoSided, skippedRows }, text, notes };
}

async function inspectFacts(path: string, options: EventOptions) {
  const { loadFacts } = await import('@driftgraph/datasets');
  const loaded = await loadFacts(path, options);
  const { splits, layout, notes, withoutObject, skippedRows } = loaded;
  const { columns, line } = nameRoles(['subject', 'relation', 'object', 'time'], loaded);
  const parts = [splits.train, splits.valid, splits.test].flatMap((part) => part ?? []);
  const distinct = new Set<number>();
  for (const { times } of parts) for (const time of times) distinct.add(time);
  const summary = {
    entities: splits.train.entityCount,
    relations: splits.train.relationCount,
    facts: parts.reduce((sum, { factCount }) => sum + factCount, 0),
    timestamps: distinct.size,
    start: Math.min(...parts.map(({ times }) => times[0])),
    end: Math.max(...parts.map(({ times }) => times[times.length - 1])),
  };
  const text = formatColumns([
    ['Entities', formatCount(summary.entities)],
    ['Relations', formatCount(summary.relations)],
    ['Facts', parts.map(({ factCount }) => formatCount(factCount)).join(' + ')],
    ['Times', formatTimes(summary.timestamps, summary.start, summary.end, layout.dates)],
    ['Columns', line],
  ]);
  return { json: { ...summary, columns, withoutObject, skippedRows }, text, notes };
}

export function addInspect(program: Command): void {
  const command = defineCommand(
    program,
    'inspect',
    'Show how a file of events or facts is read, and what is in it.',
    'inspect calls.csv',
    'inspect contacts.txt.gz --columns 2,3,1',
    'inspect icews14s --facts',
  )
    .argument('<events>', 'a file of events, or - for standard input')
    .option('--facts', 'read facts: a subject, a relation, an object and a time');
  addReadingFlags(command).action(
    (path: string, flags: EventOptions & CommonFlags & { facts?: boolean }) =>
      perform(flags, async (context) => {
        const { notes, ...result } = await (flags.facts ? inspectFacts : inspectEvents)(
          path,
          flags,
        );
        for (const note of notes) context.onNote(note);
        return result;
      }),
  );
}
