// LFR graphs of many shapes beside Leiden and Infomap. With `large`, the time on 200,000 nodes, from the file to the answer.
import { join } from 'node:path';
import { alternate, CORES, runCli, runPeer, scratchFolder } from './harness.ts';
import { percent, printRow } from './labelled-sets.ts';

const SHAPES = [
  '--nodes 1000 --degrees 6 30 --sizes 10 50 --mixing 0.3',
  '--nodes 1000 --degrees 15 50 --sizes 20 100 --mixing 0.6',
  '--nodes 5000 --degrees 5 50 --sizes 50 500 --mixing 0.4',
  '--nodes 5000 --degrees 20 50 --sizes 10 50 --mixing 0.75',
  '--nodes 10000 --degrees 10 300 --sizes 300 3000 --mixing 0.5',
  '--nodes 20000 --degrees 8 100 --sizes 10 1000 --mixing 0.2',
];
const LARGE = '--nodes 200000 --degrees 20 200 --sizes 50 2000';

using folder = scratchFolder();
const [events, labels] = ['events.csv', 'labels.csv'].map((name) => join(folder.path, name));
const peer = (method: string) =>
  runPeer('communities', events, '--method', method, '--threads', CORES, '--labels', labels);

if (process.argv[2] === 'large') {
  runPeer('lfr', folder.path, ...LARGE.split(' '));
  // The peers' times leave out starting Python and loading its libraries, and `work` does likewise.
  let processSeconds = 0;
  const work = (backbone: string) => {
    const { json, seconds } = runCli('cluster', events, '--backbone', backbone);
    processSeconds = seconds;
    return (json.seconds as Record<string, number>).total;
  };
  console.log(
    await alternate({
      leiden: () => peer('leiden').seconds,
      plm: () => peer('plm').seconds,
      none: () => work('none'),
      noneProcess: () => processSeconds,
      htne: () => work('htne'),
    }),
  );
  const { json, seconds, megabytes } = runCli(
    'cluster',
    events,
    '--labels',
    labels,
    '--out',
    join(folder.path, 'run'),
  );
  console.log({ withFiles: seconds, megabytes, metrics: json.metrics, phases: json.seconds });
} else {
  printRow('Graph', 'Leiden', 'Infomap', 'Driftgraph');
  for (const shape of SHAPES) {
    runPeer('lfr', folder.path, ...shape.split(' '), '--seed', 7);
    const { ami } = runCli('cluster', events, '--labels', labels).json.metrics;
    printRow(
      shape,
      ...[peer('leiden').ami, peer('infomap').ami, ami].map((score) => percent(score)),
    );
  }
}
