import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { timeCell } from '../../clock.ts';
import { CERTAIN, type Explored } from '../../pack/page-data.ts';
import type { Change } from '../../report.ts';
import { Chip, NodeLink, shareColumn } from '../parts/links.tsx';
import { type Column, List } from '../parts/list.tsx';
import { Section } from '../parts/section.tsx';
import { select, useSelection, windowOf } from '../selection.ts';
import { useWorld } from '../world.ts';

export function moveAt({ moves }: Explored, move: number): Change {
  const confidence = moves.confidence[move];
  return {
    kind: 'move',
    node: moves.nodes[move],
    window: moves.windows[move],
    from: [moves.from[move]],
    to: [moves.to[move]],
    size: 1,
    confidence: confidence < 0 ? undefined : confidence / CERTAIN,
  };
}

const endColumn = (title: string, end: 'from' | 'to'): Column<Change> => ({
  title,
  value: (change) => (change[end].length === 1 ? change[end][0] : change[end].join(' ')),
  show: (change) => change[end].map((community) => <Chip community={community} />),
});

export function ChangeSection(): VNode | false {
  const world = useWorld();
  const { data } = world;
  const { windows, ids } = data;
  const { window, from, to } = useSelection();
  const all = useMemo(
    () =>
      data.regroupings
        .concat(Array.from(data.moves.nodes, (_, move) => moveAt(data, move)))
        .sort((a, b) => (a.window ?? 0) - (b.window ?? 0)),
    [data],
  );
  const rows = useMemo(
    () =>
      all.filter(
        (change) =>
          (window === undefined || change.window === window) &&
          (from === undefined || change.from.includes(from)) &&
          (to === undefined || change.to.includes(to)),
      ),
    [all, window, from, to],
  );
  if (all.length === 0) return false;
  const startOf = ({ window = 0 }: Change) => windows?.[window].start as number;
  const idOf = ({ node }: Change) => (node === undefined ? '' : ids[node]);
  const title = windows ? 'Changes' : 'What the update changed';
  const note =
    'In a move, one node changes community. In a merge or a split, whole groups do. Confidence is the probability that the change is real.';
  return (
    <Section title={title} note={note}>
      {windows && (
        <p class="filters" id="changes">
          <select
            aria-label="Window of the changes"
            value={window ?? ''}
            onChange={({ currentTarget: { value } }) =>
              select(windowOf(value ? +value : undefined))
            }
          >
            <option value="">All windows</option>
            {windows.map(({ start, events }, at) => (
              <option value={at}>
                {`Window ${at}, from ${world.time(start)}${events === 0 ? ' (no events)' : ''}`}
              </option>
            ))}
          </select>
          {from !== undefined && (
            <span>
              from <Chip community={from} />
            </span>
          )}
          {to !== undefined && (
            <span>
              to <Chip community={to} />
            </span>
          )}
          {(window ?? from ?? to) !== undefined && (
            <button type="button" onClick={() => select(windowOf())}>
              Show all
            </button>
          )}
        </p>
      )}
      <List<Change>
        title={title}
        rows={rows}
        textOf={(change) => `${change.kind} ${idOf(change)}`}
        columns={[
          windows && { title: 'Window', value: (change) => change.window ?? 0 },
          windows && {
            title: 'Start',
            kind: 'wide',
            value: (change) => timeCell(startOf(change), data.clock),
            show: (change) => world.time(startOf(change)),
          },
          { title: 'Change', kind: 'wide', value: ({ kind }) => kind },
          {
            title: 'Node',
            value: idOf,
            show: (change) =>
              change.kind === 'move' ? (
                <NodeLink id={idOf(change)} />
              ) : (
                `${change.kind} of ${change.size}`
              ),
          },
          endColumn('From', 'from'),
          endColumn('To', 'to'),
          { title: 'Size', kind: 'file', value: ({ size }) => size },
          all[0].confidence !== undefined &&
            shareColumn('Confidence', ({ confidence = 0 }) => confidence),
        ]}
      />
    </Section>
  );
}
