import { counted, formatCount } from '@driftgraph/core';
import type {
  Forecast,
  ForecastSummary,
  ForecastUpdateSummary,
  SurpriseSummary,
} from '@driftgraph/runner';
import { formatColumns, formatPercent, formatSeconds } from './format.ts';

const PROTOCOLS = { bothWay: 'both-way', forward: 'forward' } as const;
const SCORES = ['MRR', 'Hits@1', 'Hits@3', 'Hits@10'];

const figuresOf = ({ mrr, hits1, hits3, hits10 }: Record<'mrr' | `hits${1 | 3 | 10}`, number>) =>
  [mrr, hits1, hits3, hits10].map(formatPercent);

const spell = ({ subject, relation, object }: Pick<Forecast, 'subject' | 'relation' | 'object'>) =>
  [subject, relation, object].filter((part) => part !== undefined).join(' | ');

/** A sentence on the data, and the table of scores. */
function dataAndScores(summary: ForecastSummary): [string, string[][]] {
  const period = summary.test ? 'test' : 'valid';
  if ('events' in summary) {
    const { events, nodes, every, valid, test, baseline } = summary;
    return [
      `${counted(events, 'event')} among ${counted(nodes, 'node')}. A forecast looks ahead by periods of ${every} (seconds, for dates).`,
      [
        [`next partner, ${period}`, ...SCORES],
        ['model', ...figuresOf(test ?? valid)],
        ['counts', ...figuresOf(baseline.test ?? baseline.valid)],
      ],
    ];
  }
  const { facts, entities, relations, snapshots, valid, test, baseline } = summary;
  const sources = { model: test ?? valid, counts: baseline.test ?? baseline.valid };
  const rows = (['bothWay', 'forward'] as const).flatMap((protocol) =>
    (['filtered', 'raw'] as const).flatMap((filter) =>
      Object.entries(sources).map(([source, scores]) => [
        `${PROTOCOLS[protocol]}, ${filter}`,
        source,
        ...figuresOf(scores[protocol][filter]),
      ]),
    ),
  );
  return [
    `${counted(facts, 'fact')} of ${counted(entities, 'entity', 'entities')} and ${counted(relations, 'relation')}. Snapshots: ${snapshots.train} to train, ${snapshots.valid} to validate, ${snapshots.test} to test.`,
    [[`${summary.task} task, ${period}`, '', ...SCORES], ...rows],
  ];
}

export function describeTraining(summary: ForecastSummary, out?: string): string {
  const { epochs, bestEpoch, calibration, seconds } = summary;
  const [data, scores] = dataAndScores(summary);
  const kept = bestEpoch > 0 ? `, and kept epoch ${bestEpoch}` : '';
  return [
    `${data}\nTrained ${counted(epochs, 'epoch')} in ${formatSeconds(seconds.fitting)}${kept}.`,
    formatColumns(scores),
    calibration &&
      `On the test period, the chances of happening were off by ${(100 * calibration.error).toFixed(1)} points on average.`,
    out ? `The model is in ${out}.` : 'Nothing was written. Pass --out DIR to keep the model.',
  ]
    .filter(Boolean)
    .join('\n\n');
}

export const FORECAST_KEY =
  '"if one happens": the answer\'s chance, given that such an event happens.\n"at all": the chance that this event happens in that time.';

export function describeForecast(forecast: Forecast): string {
  const { after, ahead, until, predictions, error } = forecast;
  const parts = (['subject', 'relation', 'object'] as const).filter(
    (part) => part !== 'relation' || until === undefined,
  );
  const question = parts.map((part) => forecast[part] ?? '?').join(' | ');
  if (error) return `${question}: ${error}`;
  const rows = predictions.flatMap(({ name, probability, chance, occurrences, support }) => {
    const [first = '', ...others] = support.map((fact) => `${fact.time}: ${spell(fact)}`);
    return [
      [name, formatPercent(probability), formatPercent(chance), formatCount(occurrences), first],
      ...others.map((fact) => ['', '', '', '', fact]),
    ];
  });
  const open = parts.filter((part) => forecast[part] === undefined).join(' | ') || 'event';
  const when =
    until === undefined
      ? `In the ${counted(ahead, 'snapshot')} after ${after}`
      : `From ${after} to ${until}`;
  return `${when}: ${question}\n\n${formatColumns([[open, 'if one happens', 'at all', 'seen', 'past events'], ...rows])}`;
}

export function describeSurprise(
  { events, meanSurprise, mostSurprising }: SurpriseSummary,
  out?: string,
): string {
  const rows = mostSurprising.map((event) => [
    event.row,
    event.surprise.toFixed(1),
    event.time,
    spell(event),
  ]);
  return [
    `Scored ${counted(events, 'event')}, with a mean surprise of ${meanSurprise.toFixed(1)} bits. The most surprising:`,
    formatColumns([['row', 'bits', 'time', 'event'], ...rows]),
    out
      ? `Each row's surprise is in ${out}.`
      : 'Nothing was written. Pass --out DIR to keep all rows.',
  ].join('\n\n');
}

export function describeForecastUpdate(summary: ForecastUpdateSummary, out: string): string {
  const { newEvents, newNodes, facts, clusters, moved } = summary;
  const blocs = clusters > 0 ? ` Entities that changed bloc: ${formatCount(moved)}.` : '';
  return `New events: ${formatCount(newEvents)}. New nodes: ${formatCount(newNodes)}.${blocs}\n\nThe model in ${out} now knows ${counted(facts, 'event')}.`;
}
