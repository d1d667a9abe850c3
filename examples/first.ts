import { plantedGraph } from '@driftgraph/datasets';
import { htne } from '@driftgraph/htne';
import { fitTgc } from '@driftgraph/tgc';

// For your own data: const graph = await readEvents('calls.csv');
const { graph } = plantedGraph({ nodes: 300, communities: 5 });
const model = await fitTgc(graph, { backbone: htne(), seed: 1 });

console.log(`${model.clusterCount} communities`);
console.log(`Node ${graph.ids[0]} is in cluster ${model.clusterOf(graph.ids[0])}`);
