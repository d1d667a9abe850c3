import { fitDecrl } from '@driftgraph/decrl';
import { factsFromColumns } from '@driftgraph/temporal-graph';

// Each pair keeps to one relation.
const column = (value) => Array.from({ length: 240 }, (_, i) => value(i));
const facts = factsFromColumns({
  entityNames: Array.from({ length: 12 }, (_, entity) => `e${entity}`),
  relationNames: ['meets', 'pays', 'sues'],
  subjects: column((i) => i % 12),
  relations: column((i) => i % 3),
  objects: column((i) => (i + 1) % 12),
  times: column((i) => Math.floor(i / 12)),
});
const { test, epochs } = await fitDecrl(facts, { epochs: 1 });
console.log(JSON.stringify({ mrr: test.bothWay.filtered.mrr, loss: epochs[0].loss }));
