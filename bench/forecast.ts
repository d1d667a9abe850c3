// The forecaster's figures. Arguments select among `links`, `queries`, `surprise` and `entities`.
import { Random } from '@driftgraph/core';
import { plantedGraph, readEvents } from '@driftgraph/datasets';
import { rocAuc } from '@driftgraph/eval';
import { fitForecaster, type Question } from '@driftgraph/forecast';
import { alternate, dataPath, runCli, runPeer, secondsOf } from './harness.ts';

const LOGS = {
  Wikipedia: () => dataPath('wikipedia', 'wikipedia.csv.gz'),
  CollegeMsg: () => dataPath('collegemsg', 'CollegeMsg.txt.gz'),
};
const MADE_UP_SHARE = 0.03;

/** A whole run on Wikipedia, beside one epoch of PyTorch Geometric's TGN. */
async function links(): Promise<void> {
  let [megabytes, events] = [0, 0];
  const { ours, rate } = await alternate({
    ours() {
      const run = runCli('links', LOGS.Wikipedia());
      [megabytes, events] = [run.megabytes, run.json.trainingEvents];
      return run.seconds;
    },
    rate: () => runPeer('tgn', 'wikipedia', '--threads', 2).eventsPerSecond,
  });
  const epoch = events / rate;
  console.log(
    `links on Wikipedia: ${ours.toFixed(1)} s and ${megabytes.toFixed(0)} MB, or ${(ours / epoch).toFixed(2)} of the peer's epoch of ${epoch.toFixed(1)} s`,
  );
}

/** Questions to a model that knows a million nodes. Its weights come from a part of the log. */
async function queries(): Promise<void> {
  const { graph } = plantedGraph({ nodes: 1_000_000, events: 2_000_000, communities: 100 });
  const fit = await fitForecaster(graph.slice(0, 50_000), { epochs: 1 });
  const { model } = fit.model.withFacts(graph.slice(50_000));
  const first = await secondsOf(() => model.predict());
  const random = new Random(1);
  const anyone = () => graph.ids[graph.sources[random.below(graph.eventCount)]];
  const kinds: Record<string, () => Question> = {
    'a subject': () => ({ subject: anyone() }),
    'a subject, 30 periods ahead': () => ({ subject: anyone(), ahead: 30 }),
    'nothing given': () => ({}),
  };
  console.log(
    `With a million nodes, the first question reads the history in ${first.toFixed(1)} s`,
  );
  for (const [kind, question] of Object.entries(kinds)) {
    const used = process.cpuUsage();
    const seconds = await secondsOf(async () => {
      for (let asked = 0; asked < 200; asked++) await model.predict(question());
    });
    console.log(
      `A question with ${kind}: ${((1000 * seconds) / 200).toFixed(2)} ms, and ${(process.cpuUsage(used).user / 200_000).toFixed(2)} ms of CPU`,
    );
  }
}

/** Hides made-up events in a log's last tenth, which training does not see, and checks the chances there. */
async function surprise(): Promise<void> {
  for (const [name, path] of Object.entries(LOGS)) {
    const graph = await readEvents(path());
    const { ids, sources, targets, times, eventCount } = graph;
    const { model, calibration } = await fitForecaster(graph);
    const random = new Random(1);
    const real = Array.from(times, (time, event) => ({
      source: ids[sources[event]],
      target: ids[targets[event]],
      time,
    })).slice(Math.ceil(0.9 * eventCount));
    const pick = <T>(items: readonly T[]) => items[random.below(items.length)];
    const [allSources, allTargets] = [sources, targets].map((ends) =>
      [...new Set(ends)].map((node) => ids[node]),
    );
    const kinds = {
      'any two nodes': () => ({ source: pick(allSources), target: pick(allTargets) }),
      'a real source and any target': () => ({
        source: pick(real).source,
        target: pick(allTargets),
      }),
      'the ends of two real events': () => ({
        source: pick(real).source,
        target: pick(real).target,
      }),
    };
    for (const [kind, ends] of Object.entries(kinds)) {
      const madeUp = Array.from({ length: MADE_UP_SHARE * real.length }, () => ({
        ...ends(),
        time: pick(real).time,
      }));
      const bits = await model.surprise([...madeUp, ...real]);
      const auc = rocAuc(
        bits.map((_, row) => Number(row < madeUp.length)),
        bits,
      );
      console.log(`${name}, made up of ${kind}: AUC ${auc.toFixed(3)}`);
    }
    console.log(`${name}, calibration error: ${calibration?.error.toFixed(4)}`);
    console.table(calibration?.bins);
  }
}

function entities(): void {
  for (const name of ['icews14s', 'icews18', 'wiki', 'yago', 'gdelt']) {
    const { json, seconds, megabytes } = runCli(
      'forecast',
      'train',
      dataPath(name),
      '--task',
      'entity',
    );
    const { bothWay }: { bothWay: { filtered: { mrr: number } } } = json.test ?? json.valid;
    console.log(
      `${name}: MRR ${(100 * bothWay.filtered.mrr).toFixed(1)} in ${seconds.toFixed(0)} s and ${megabytes.toFixed(0)} MB`,
    );
  }
}

const wanted = process.argv.slice(2);
for (const [name, run] of Object.entries({ links, queries, surprise, entities })) {
  if (wanted.length === 0 || wanted.includes(name)) await run();
}
