import type { Command } from 'commander';
import { addCluster } from './cluster.ts';
import { addDatasets } from './datasets.ts';
import { addExport } from './export.ts';
import { addForecast } from './forecast.ts';
import { addInspect } from './inspect.ts';
import { addLinks } from './links.ts';
import { addSample } from './sample.ts';
import { addScore } from './score.ts';
import { addSweep } from './sweep.ts';
import { addTrack } from './track.ts';
import { addUpdate } from './update.ts';
import { addWorker } from './worker.ts';

/** In the order that the help lists them. */
export const COMMANDS: Record<string, (program: Command) => void> = {
  inspect: addInspect,
  cluster: addCluster,
  track: addTrack,
  update: addUpdate,
  forecast: addForecast,
  export: addExport,
  score: addScore,
  links: addLinks,
  sample: addSample,
  datasets: addDatasets,
  sweep: addSweep,
  worker: addWorker,
};
