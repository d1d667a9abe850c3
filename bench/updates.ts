// Thirty updates beside a refit, and the time of one update through the command line.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { readEvents } from '@driftgraph/datasets';
import { htne } from '@driftgraph/htne';
import type { TemporalGraph } from '@driftgraph/temporal-graph';
import { fitTgc } from '@driftgraph/tgc';
import { writeEvents } from './features/inputs.ts';
import { alternate, dataPath, runCli, scratchFolder } from './harness.ts';
import { eventsPath, loadLabelled, percent, printRow } from './labelled-sets.ts';

const DAYS = 30;

/** Records, since a slice would name the nodes that are still to come. */
const recordsOf = ({ ids, sources, targets, times }: TemporalGraph) =>
  Array.from(times, (time, event) => ({
    source: ids[sources[event]],
    target: ids[targets[event]],
    time,
  }));

if (process.argv[2] === 'time') {
  for (const name of ['dblp', 'arxivai']) {
    using folder = scratchFolder();
    const graph = await readEvents(eventsPath(name));
    const known = Math.floor(0.99 * graph.eventCount);
    const [saved, run] = ['saved', 'run'].map((each) => join(folder.path, each));
    runCli(
      'cluster',
      writeEvents(folder.path, 'earlier.csv', graph.slice(0, known)),
      '--out',
      saved,
    );
    const later = writeEvents(folder.path, 'later.csv', graph.slice(known));
    const { refit, update } = await alternate({
      refit: () =>
        runCli('cluster', eventsPath(name), '--out', join(folder.path, 'refit'), '--force').seconds,
      update() {
        cpSync(saved, run, { recursive: true });
        return runCli('update', run, later).seconds;
      },
    });
    printRow(
      name,
      `refit ${refit.toFixed(1)} s`,
      `update ${update.toFixed(1)} s`,
      `${(refit / update).toFixed(1)}×`,
    );
  }
} else {
  printRow('Set', 'Updates', 'Refit');
  for (const name of [
    'planted/new-community',
    'planted/lfr',
    'email-eu-core',
    'travian-messages',
    'vis-citations',
  ]) {
    const { graph, score } = await loadLabelled(name);
    const events = recordsOf(graph);
    const first = name === 'planted/new-community' ? events : events.splice(0, events.length >> 1);
    const later =
      first === events ? recordsOf(await readEvents(dataPath(name, 'later.csv.gz'))) : events;
    const model = await fitTgc(first, { backbone: htne() });
    for (let day = 0; day < DAYS; day++) {
      await model.update(
        later.slice(
          Math.floor((day * later.length) / DAYS),
          Math.floor(((day + 1) * later.length) / DAYS),
        ),
      );
    }
    const refit = await fitTgc([...first, ...later], { backbone: htne() });
    printRow(
      name,
      ...[model, refit].map((each) => percent(score(each.assignments, each.graph.ids).nmi)),
    );
  }
}
