// A default run on a generated graph of 1 million nodes and 10 million events.
import { join } from 'node:path';
import { runCli, scratchFolder } from './harness.ts';

using folder = scratchFolder();
const size = ['--nodes', 1_000_000, '--events', 10_000_000, '--communities', 1000, '--mixing', 0.3];
runCli('sample', '--out', folder.path, ...size);
const [events, labels] = ['events.csv', 'labels.csv'].map((name) => join(folder.path, name));
const { json, seconds, megabytes } = runCli('cluster', events, '--labels', labels);
console.log({ seconds, megabytes, metrics: json.metrics, phases: json.seconds });
