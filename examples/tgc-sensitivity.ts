// TGC's sensitivity to the history length l and the number of negatives Q.
import { folderFor, percent, quick, runGrid, saveChart, seedsOr } from './setup.ts';
import { labelledData } from './tgc-setup.ts';

const VALUES = quick ? [1, 3] : [1, 2, 3, 5, 10];

const folder = await folderFor('tgc-sensitivity');
const data = await labelledData(folder, ['dblp']);
const summary = await runGrid(folder, {
  data,
  options: { history: VALUES, negatives: VALUES },
  seeds: seedsOr(1),
});

for (const { name } of data) {
  const lines = VALUES.map((negatives) => ({
    name: `Q = ${negatives}`,
    rows: summary.filter(
      ({ position }) => position.data === name && position.negatives === negatives,
    ),
  }));
  console.table(
    lines.map((line) => ({
      [`NMI % on ${name}`]: line.name,
      ...Object.fromEntries(
        line.rows.map((row) => [`l = ${row.position.history}`, percent(row, 'embedding.nmi')]),
      ),
    })),
  );
  await saveChart(folder, name, {
    kind: 'line',
    title: `History and negatives on ${name}`,
    x: { label: 'History length l' },
    y: { label: 'NMI %' },
    series: lines.map((line) => ({
      name: line.name,
      x: VALUES,
      y: line.rows.map((row) => 100 * row.mean['embedding.nmi']),
    })),
  });
}
