import { type ModelFile, readModelFile } from '@driftgraph/store';
import { type CommunityTimeline, restoreTimeline, type TimelineSnapshot } from '@driftgraph/tgc';
import { findModelFile } from './run-folder.ts';
import type { ModelOrigin } from './saved-model.ts';

type Metadata = TimelineSnapshot['meta'] & { readonly origin: ModelOrigin };

export function timelineFileOf(
  timeline: CommunityTimeline,
  origin: ModelOrigin,
): ModelFile<Metadata> {
  const { meta, state } = timeline.snapshot();
  return { kind: 'timeline', metadata: { ...meta, origin }, arrays: state };
}

export async function openTimeline(
  path: string,
): Promise<{ timeline: CommunityTimeline; origin: ModelOrigin }> {
  const { metadata, arrays } = await readModelFile<Metadata>(
    await findModelFile(path, 'track'),
    'timeline',
  );
  return { timeline: restoreTimeline({ meta: metadata, state: arrays }), origin: metadata.origin };
}
