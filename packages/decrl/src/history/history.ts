import type { Census } from '../census.ts';
import type { Task } from '../settings.ts';
import type { Timeline } from '../timeline.ts';
import { EntityHistory } from './entity-history.ts';
import { NameWords } from './name-words.ts';
import { RelationHistory } from './relation-history.ts';

export type History = RelationHistory | EntityHistory;

export function createHistory(timeline: Timeline, { degrees }: Census, task: Task): History {
  const words = new NameWords(timeline.graph.ids, degrees);
  return new (task === 'relation' ? RelationHistory : EntityHistory)(timeline, words);
}
