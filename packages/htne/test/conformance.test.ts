import { conformanceTests } from '@driftgraph/backbone';
import { htne } from '@driftgraph/htne';
import { test } from 'vitest';

for (const { title, run } of conformanceTests(htne())) test(title, run);
