import type { VNode } from 'preact';
import type { Profile } from '../../profile/profile.ts';
import { communityRows } from '../../profile/tables.ts';
import { communityColumn, shareColumn } from '../parts/links.tsx';
import { List } from '../parts/list.tsx';
import { Section } from '../parts/section.tsx';
import { useWorld } from '../world.ts';

export function CommunitySection(): VNode {
  const { communities, data } = useWorld();
  const naming = data.labels
    ? 'the label of most of its members, or else after those'
    : 'the members';
  const note = `Each is named after ${naming} who are busiest inside it. Inside is the share of its members’ partners who are members too${data.weighted ? ', by weight' : ''}, and by chance is that share if partners were drawn at random.`;
  return (
    <Section title="Communities" note={note}>
      <List<Profile>
        title="Communities"
        rows={communities}
        firstRows={12}
        textOf={({ id, name, leaders }) => [id, name, ...leaders].join(' ')}
        fileOf={(rows) => communityRows(rows, data.clock)}
        columns={[
          communityColumn('Community', ({ id }) => id, true),
          {
            title: data.windows ? 'Most members' : 'Members',
            kind: 'number',
            value: ({ size }) => size,
          },
          { title: 'Events', kind: 'number wide', value: ({ events }) => events },
          shareColumn('Inside', ({ inside }) => inside),
          shareColumn('By chance', ({ insideByChance }) => insideByChance),
        ]}
      />
    </Section>
  );
}
