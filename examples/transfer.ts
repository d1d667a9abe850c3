// The TGC paper's figure 4: each backbone with and without TGC's losses, from the same start.
import { dimensions, folderFor, runGrid } from './setup.ts';
import { labelledData, showNmi } from './tgc-setup.ts';

const folder = await folderFor('transfer');
const summary = await runGrid(folder, {
  data: await labelledData(folder, ['school', 'patent', 'dblp']),
  // The start depends on the seed alone, so every model of a seed has the same one.
  models: {
    start: { epochs: 0 },
    ...Object.fromEntries(
      ['htne', 'tgn', 'trend'].flatMap((backbone) => [
        [backbone, { backbone, nodeWeight: 0, batchWeight: 0 }],
        [`${backbone} + TGC`, { backbone }],
      ]),
    ),
  },
  options: { dimensions },
});
await showNmi(folder, 'Transfer', summary);
