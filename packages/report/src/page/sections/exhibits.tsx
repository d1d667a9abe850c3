import type { VNode } from 'preact';
import type { Chart } from '../../charts/chart.ts';
import { Plot, pointsOf } from '../../charts/plot.tsx';
import type { Exhibits, Table } from '../../report.ts';
import { Figure } from '../parts/figure.tsx';
import { type Column, List } from '../parts/list.tsx';
import { Section } from '../parts/section.tsx';

const CHART_HEIGHT = 240;
type Row = Table['rows'][number];

function TableSection({ title, note, header, rows }: Table): VNode {
  const width = rows.reduce((most, { length }) => Math.max(most, length), header?.length ?? 0);
  const columns = Array.from(
    { length: width },
    (_, at): Column<Row> => ({
      title: header?.[at] ?? `Column ${at + 1}`,
      kind: typeof rows[0]?.[at] === 'number' ? 'number' : undefined,
      value: (row) => (at < row.length ? row[at] : ''),
    }),
  );
  return (
    <Section title={title} note={note} isHalf={width <= 3}>
      <List
        title={title}
        rows={rows}
        columns={columns}
        firstRows={20}
        textOf={(row) => row.join(' ')}
        hasHeader={!!header}
      />
    </Section>
  );
}

/** A chart of one point is given as a table. */
function ChartSection({ chart }: { chart: Chart }): VNode | false {
  const { title, note, series } = chart;
  const rows = pointsOf(chart).flatMap((points, at) =>
    points.map(({ value }) => [series[at].name, value]),
  );
  if (rows.length < 2) return rows.length > 0 && <TableSection {...{ title, note, rows }} />;
  const draw = (width: number) => ({
    height: CHART_HEIGHT,
    marks: <Plot chart={chart} width={width} height={CHART_HEIGHT} />,
  });
  return (
    <Section title={title} note={note} isHalf>
      <Figure title={title} note={note} draw={draw} />
    </Section>
  );
}

export function ExhibitSections({ charts = [], tables = [] }: Exhibits): VNode {
  return (
    <>
      {charts.map((chart) => (
        <ChartSection chart={chart} />
      ))}
      {tables.map((table) => (
        <TableSection {...table} />
      ))}
    </>
  );
}
