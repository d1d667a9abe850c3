// A map of the countries' blocs at the start, the middle and the end of ICEWS14s.
//   npx tsx examples/decrl-blocs.ts [--quick]
import { rowOf } from '@driftgraph/core';
import { readFacts } from '@driftgraph/datasets';
import { fitDecrl } from '@driftgraph/decrl';
import { findData } from './decrl-setup.ts';
import { folderFor, quick, saveChart, threads } from './setup.ts';

const SHOWN = 40;
const PERIODS = 3;

const folder = await folderFor('decrl-blocs');
const [{ path }] = await findData(folder);
const { model } = await fitDecrl(await readFacts(path), {
  threads,
  epochs: 2,
  clusters: quick ? 4 : 8,
});
const { entityNames, subjects, objects } = model.facts;
const { clusters } = model.settings;

const activity = new Int32Array(entityNames.length);
for (const entity of [...subjects, ...objects]) activity[entity]++;
// ICEWS puts an actor's country in brackets, which tells which names are countries.
const countries = new Set(entityNames.map((name) => /\((.+)\)$/.exec(name)?.[1]).filter(Boolean));
const entities = [...entityNames.keys()]
  .sort((a, b) => activity[b] - activity[a])
  .map((entity) => entityNames[entity])
  .filter((name) => countries.size === 0 || countries.has(name))
  .slice(0, SHOWN);

// Each entity's mean share in each bloc, for each third of the time.
const shares = Array.from({ length: PERIODS }, () =>
  entities.map(() => new Float64Array(clusters)),
);
let snapshot = 0;
for await (const { memberships } of model.memberships({ entities, threads })) {
  shares[Math.floor((PERIODS * snapshot++) / model.snapshotCount)].forEach((sums, entity) => {
    sums.set(rowOf(memberships, entity).map((share, bloc) => sums[bloc] + share));
  });
}
const blocOf = (sums: Float64Array) => sums.indexOf(Math.max(...sums));

// The blocs stand on a circle, and each entity at the mean of their places, weighted by its shares.
const place = (sums: Float64Array, wave: (angle: number) => number) =>
  sums.reduce((total, sum, bloc) => total + sum * wave((2 * Math.PI * bloc) / clusters), 0) /
  sums.reduce((total, sum) => total + sum);
for (const [period, rows] of shares.entries()) {
  const series = Array.from({ length: clusters }, (_, bloc) => {
    const members = [...rows.keys()].filter((entity) => blocOf(rows[entity]) === bloc);
    return {
      name: `Bloc ${bloc}`,
      x: members.map((entity) => place(rows[entity], Math.cos)),
      y: members.map((entity) => place(rows[entity], Math.sin)),
      labels: members.map((entity) => entities[entity]),
    };
  });
  const title = `Blocs in period ${period + 1} of ${PERIODS}`;
  const axes = { x: { hidden: true }, y: { hidden: true } };
  await saveChart(folder, `blocs-${period + 1}`, { kind: 'scatter', title, series, ...axes });
}

const blocsOf = (entity: number) =>
  shares.map((rows, period) => [`period ${period + 1}`, blocOf(rows[entity])]);
console.table(
  Object.fromEntries(entities.map((name, entity) => [name, Object.fromEntries(blocsOf(entity))])),
);
