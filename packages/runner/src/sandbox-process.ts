import { moduleOf } from './sweep/cell.ts';
import { measureCell } from './sweep/measure-cell.ts';
import type { Outcome, SandboxRequest } from './sweep/sandbox.ts';
import { watchImports } from './sweep/watch-imports.ts';

// Ctrl-C reaches this process too, but the parent decides when it ends. It never outlives the parent.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});
process.on('disconnect', () => process.exit());

process.on('message', async ({ cell, machine }: SandboxRequest) => {
  const since = Date.now();
  const listImports = moduleOf(cell) === undefined ? undefined : watchImports();
  const outcome: Outcome = await measureCell(cell, machine).then(
    (measures) => ({ measures, loaded: listImports && { files: listImports(), since } }),
    (error) => ({ error: String(error?.message ?? error) }),
  );
  if (process.connected) process.send?.(outcome);
});
