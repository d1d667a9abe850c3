import { counted, formatCount } from '@driftgraph/core';
import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { describeClock, formatTime, timeCell } from '../../clock.ts';
import type { Forecast, Happening, Prediction } from '../../report.ts';
import { shareColumn } from '../parts/links.tsx';
import { type Column, List } from '../parts/list.tsx';
import { Matches } from '../parts/matches.tsx';
import { Section } from '../parts/section.tsx';
import { createSearch } from '../search.ts';
import { select, useSelection } from '../selection.ts';

const joinerOf = ({ relation }: Happening, { undirected }: Forecast) =>
  relation ?? (undirected ? '–' : '→');

const inOneLine = (happening: Happening, forecast: Forecast) =>
  `${happening.subject} ${joinerOf(happening, forecast)} ${happening.object}`;

/** The download has a column for each part. */
function happeningColumns<Row extends Happening>(rows: readonly Row[]) {
  const parts = (['subject', 'relation', 'object'] as const).filter(
    (part) => part in (rows[0] ?? {}),
  );
  return parts.map(
    (part): Column<Row> => ({ title: part, kind: 'file', value: (row) => row[part] ?? '' }),
  );
}

function Event({ row, forecast }: { row: Happening; forecast: Forecast }): VNode {
  return (
    <span class="event">
      <b>{row.subject}</b> {joinerOf(row, forecast)} <b>{row.object}</b>
    </span>
  );
}

export function Predictions(props: {
  title: string;
  rows: readonly Prediction[];
  forecast: Forecast;
}): VNode {
  const { title, rows, forecast } = props;
  const evidence = ({ support }: Prediction) =>
    support.map((fact) => `${formatTime(fact.time, forecast)}: ${inOneLine(fact, forecast)}`);
  const seen = ({ occurrences }: Prediction) =>
    occurrences === 0 ? 'Never seen yet' : `Seen ${counted(occurrences, 'time')}`;
  return (
    <List<Prediction>
      title={title}
      rows={rows}
      textOf={(row) => inOneLine(row, forecast)}
      columns={[
        {
          title: 'Event',
          value: (row) => inOneLine(row, forecast),
          show: (row) => (
            <>
              <Event row={row} forecast={forecast} />
              <details class="evidence">
                <summary>{seen(row)}</summary>
                {evidence(row).map((text) => (
                  <p>{text}</p>
                ))}
              </details>
            </>
          ),
        },
        ...happeningColumns(rows),
        shareColumn('Chance', ({ chance }) => chance),
        { title: 'Times seen', kind: 'file', value: ({ occurrences }) => occurrences },
        { title: 'Evidence', kind: 'file', value: (row) => evidence(row).join('\n') },
      ]}
    />
  );
}

function EntityForecasts({ forecast }: { forecast: Forecast }): VNode {
  const { bySubject, entityCount } = forecast;
  const [query, setQuery] = useState('');
  const names = useMemo(() => bySubject.map(([name]) => name), [bySubject]);
  const search = useMemo(() => createSearch(names, (name) => name), [names]);
  const { entity } = useSelection();
  const [chosen, rows] = bySubject.find(([name]) => name === entity) ?? bySubject[0];
  const cut =
    names.length < entityCount
      ? `This page has the ${formatCount(names.length)} of ${formatCount(entityCount)} that were busiest lately. The command “forecast predict” answers for any other.`
      : undefined;
  const pick = (name: string) => select({ entity: name });
  return (
    <Section title="Forecasts for one" note={cut} isHalf>
      <input
        type="search"
        aria-label="Whose forecasts"
        placeholder="Type a name"
        onInput={(event) => setQuery(event.currentTarget.value)}
        onKeyDown={({ key }) => key === 'Enter' && search(query).slice(0, 1).forEach(pick)}
      />
      <Matches
        key={query}
        items={search(query)}
        show={(name) => (
          <button type="button" class="link" onClick={() => pick(name)}>
            {name}
          </button>
        )}
      />
      <h3>{chosen}</h3>
      <Predictions title="Forecasts for one" rows={rows} forecast={forecast} />
    </Section>
  );
}

export function ForecastSections({ forecast }: { forecast: Forecast }): VNode {
  const { after, until, likeliest, bySubject, surprising, recentCount } = forecast;
  const time = (value: number) => formatTime(value, forecast);
  const span =
    until === undefined
      ? `in the next snapshot after ${time(after)}`
      : `between ${time(after)} and ${time(until)}`;
  return (
    <>
      <Section
        title="Likeliest next"
        note={`The chance that each happens ${span}. Open a row for the earlier events that speak for it.`}
        isHalf
      >
        <Predictions title="Likeliest next" rows={likeliest} forecast={forecast} />
      </Section>
      {bySubject.length > 0 && <EntityForecasts forecast={forecast} />}
      <Section
        title="Most surprising lately"
        note={`Among the last ${counted(recentCount, 'event')}, each judged by all that came before it. Surprise is in bits: each bit more means half as likely. ${describeClock(forecast)}`}
      >
        <List<Forecast['surprising'][number]>
          title="Most surprising lately"
          rows={surprising}
          textOf={(row) => inOneLine(row, forecast)}
          columns={[
            {
              title: 'Event',
              value: (row) => inOneLine(row, forecast),
              show: (row) => <Event row={row} forecast={forecast} />,
            },
            ...happeningColumns(surprising),
            {
              title: 'Time',
              value: (row) => timeCell(row.time, forecast),
              show: (row) => <time>{time(row.time)}</time>,
            },
            {
              title: 'Surprise',
              kind: 'number',
              value: ({ surprise }) => surprise,
              show: ({ surprise }) => surprise.toFixed(1),
            },
          ]}
        />
      </Section>
    </>
  );
}
