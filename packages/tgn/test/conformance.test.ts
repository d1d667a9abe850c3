import { conformanceTests } from '@driftgraph/backbone';
import { tgn } from '@driftgraph/tgn';
import { test } from 'vitest';

for (const { title, run } of conformanceTests(tgn({ width: 8 }))) test(title, run);
