import { conformanceTests } from '@driftgraph/backbone';
import { trend } from '@driftgraph/trend';
import { test } from 'vitest';

for (const { title, run } of conformanceTests(trend())) test(title, run);
