// Commands on a file of 100 events, beside Node's own start.
import { join } from 'node:path';
import { eventsIn } from './features/inputs.ts';
import { alternate, CLI, runNode, scratchFolder } from './harness.ts';

// Loading these would slow both sides, and so flatter the ratio.
delete process.env.NODE_EXTRA_CA_CERTS;

using folder = scratchFolder();
const { path } = eventsIn(folder.path, 100);
const out = join(folder.path, 'run');
const timed =
  (...args: string[]) =>
  () =>
    runNode(args).seconds;
const { node, ...commands } = await alternate(
  {
    node: timed('-e', '0'),
    inspect: timed(CLI, 'inspect', path),
    cluster: timed(CLI, 'cluster', path),
    'cluster --out': timed(CLI, 'cluster', path, '--out', out, '--force'),
  },
  21,
);
console.log(`node -e 0: ${(1000 * node).toFixed(0)} ms`);
for (const [name, seconds] of Object.entries(commands)) {
  console.log(`${name}: ${(1000 * seconds).toFixed(0)} ms, ${(seconds / node).toFixed(2)}× that`);
}
