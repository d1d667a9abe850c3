import { htne } from '@driftgraph/htne';
import { graphFromColumns } from '@driftgraph/temporal-graph';
import { fitTgc } from '@driftgraph/tgc';

// Even nodes meet only even ones, and odd nodes odd ones.
const column = (value) => Array.from({ length: 2000 }, (_, i) => value(i));
const graph = graphFromColumns({
  ids: Array.from({ length: 40 }, (_, node) => `n${node}`),
  sources: column((i) => i % 40),
  targets: column((i) => (i + 2 + 2 * (i % 19)) % 40),
  times: column((i) => i),
});
const model = await fitTgc(graph, { backbone: htne(), clusters: 2, threads: 2 });
const withFirst = graph.ids.filter((id) => model.clusterOf(id) === model.clusterOf('n0'));
console.log(JSON.stringify(withFirst));
