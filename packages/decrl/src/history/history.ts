import type { Task } from '../settings.ts';
import type { Timeline } from '../timeline.ts';
import { EntityHistory } from './entity-history.ts';
import { RelationHistory } from './relation-history.ts';

export type History = RelationHistory | EntityHistory;

export function createHistory(timeline: Timeline, task: Task): History {
  return task === 'relation' ? new RelationHistory(timeline) : new EntityHistory(timeline);
}
