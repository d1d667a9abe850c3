import type { Pairs } from '@driftgraph/backbone';
import {
  type LinkReport,
  type LinkScorer,
  PROTOCOL_OPTIONS,
  type ProtocolOptions,
  scoreSplit,
  scoringSettings,
  splitForLinks,
} from '@driftgraph/backbone/internal';
import { checkInteger, checkOptions, type OptionNames, Stopwatch } from '@driftgraph/core';
import { asGraph, type GraphInput } from '@driftgraph/temporal-graph';
import { EntityDescriber } from '../features/entity-describer.ts';
import { Activity } from '../history/activity.ts';
import { History, takeSurvey } from '../history/history.ts';
import { factsOfEvents } from '../newer-facts.ts';
import { fitRankers } from '../ranker/fit-rankers.ts';
import { Lists } from '../ranker/lists.ts';
import { Ranker } from '../ranker/ranker.ts';
import type { Epoch, TrainedRanker } from '../ranker/train-ranker.ts';
import { FOR_EVENTS } from '../recipes.ts';
import { buildTimeline } from '../timeline.ts';

export interface ForecastLinksOptions extends ProtocolOptions {
  /** Default 3. */
  readonly epochs?: number;
}

export interface ForecastLinksResult extends LinkReport {
  readonly epochs: Epoch[];
  readonly seconds: Record<string, number>;
}

export const FORECAST_LINKS_OPTIONS: OptionNames<ForecastLinksOptions> = {
  ...PROTOCOL_OPTIONS,
  epochs: true,
};

function linkScorer(
  history: History,
  describer: EntityDescriber,
  ranker: Ranker,
  activity: Activity,
): LinkScorer {
  const lists = new Lists(describer.shape);
  return {
    score({ sources, targets, times }: Pairs) {
      lists.clear();
      for (let pair = 0; pair < times.length; pair++) {
        if (pair === 0 || sources[pair] !== sources[pair - 1] || times[pair] !== times[pair - 1]) {
          describer.open(sources[pair], 0, times[pair]);
          describer.addQuery(lists);
        }
        describer.addCandidate(lists, describer.recognise(targets[pair]));
      }
      return ranker.score(lists).values.subarray(0, times.length);
    },
    scoreSource: (source) => Math.log(activity.of(source, 0)),
    observe({ sources, targets, times }) {
      for (let event = 0; event < times.length; event++) {
        history.observe(sources[event], 0, targets[event], times[event]);
      }
    },
  };
}

/**
 * Trains the forecaster on the early events, and scores its predictions of the rest as
 * `predictLinks` scores a backbone's, on the same negatives.
 *
 * @example const { test } = await forecastLinks(graph, { horizon: 1 });
 */
export async function forecastLinks(
  events: GraphInput,
  options: ForecastLinksOptions = {},
): Promise<ForecastLinksResult> {
  const graph = asGraph('forecastLinks', events);
  checkOptions('forecastLinks', options, FORECAST_LINKS_OPTIONS);
  const { horizon } = scoringSettings(options);
  const course = {
    ...FOR_EVENTS,
    epochs: checkInteger('epochs', options.epochs ?? FOR_EVENTS.epochs, 0),
  };
  const stopwatch = new Stopwatch();
  const { split, twoSided } = splitForLinks(graph, options.split);
  const timeline = buildTimeline(factsOfEvents(split.training));
  const end = timeline.times.length;
  const history = new History(graph.ids, 1, takeSurvey(timeline, end));
  const plan = { courses: { entity: course }, validStart: end, validEnd: end, horizon, stride: 2 };
  const { rankers, activity } = await fitRankers(timeline, history, { ...options, ...plan });
  const { state, epochs } = rankers.entity as TrainedRanker;
  stopwatch.lap('training');

  const describer = new EntityDescriber(history);
  using ranker = new Ranker(describer.shape, state);
  const scorer = linkScorer(history, describer, ranker, new Activity(history, activity));
  const scores = await scoreSplit(scorer, split, options);
  stopwatch.lap('scoring');
  return {
    ...scores,
    twoSided,
    trainingEvents: split.training.eventCount,
    epochs,
    seconds: stopwatch.phases,
  };
}
