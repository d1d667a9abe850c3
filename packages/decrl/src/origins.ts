import { type Matrix, rowOf } from '@driftgraph/core';
import type { Timeline } from '@driftgraph/forecast/internal';
import { buildHistoryIndex, type HistoryIndex, historyEnd } from '@driftgraph/temporal-graph';
import { normalise, sparseProduct, tf } from '@driftgraph/tensor';
import { LinkList } from './link-list.ts';

/** The vectors that a window starts from, given n(E0) and n(R0). */
export type Origins = (entities: tf.Tensor2D, relations: tf.Tensor2D) => tf.Tensor2D;

/** Likeness in `conduct` is in whom entities meet and how. In `company` it is only in whom. */
export type Likeness = 'conduct' | 'company';

/** Only a row's direction is used, so a longer one learns more slowly, and less by heart. */
const LENGTH = 40;
/** Keeps a direction for an entity that has no position, such as one that only meets itself. */
const RANDOM_PART = 0.01;
/** After this many events an entity's own row weighs as much as its partners'. */
const TRUSTED_DEGREE = 10;
/** So many events are taken, evenly spaced among so many of the latest. */
const MOST_EVENTS = 64;
const MOST_READ = 16_384;

/** A model opens many networks, so the index is kept with its timeline. */
const indexes = new WeakMap<Timeline, HistoryIndex>();

/** Moves the rows of E0 to the training entities' positions in the graph. */
export function placeEntities(table: Matrix, positions: Matrix, placeOf: Int32Array): void {
  placeOf.forEach((place, entity) => {
    if (place < 0) return;
    const [row, position] = [rowOf(table, entity), rowOf(positions, place)];
    row.set(row.map((value, i) => LENGTH * (position[i] + RANDOM_PART * value)));
  });
}

/**
 * A convolution over all of the past, which a short window would miss. An entity starts from whom
 * it has met and how, and its own row takes over from its partners' as its events add up. So a
 * newcomer has a place after one event, and a row fitted to later events says little about them.
 */
export function originsFrom(
  timeline: Timeline,
  trainingDegrees: Int32Array,
): (snapshot: number, entities: Int32Array, likeness: Likeness) => Origins {
  const { graph, relations } = timeline;
  const index = indexes.get(timeline) ?? buildHistoryIndex(graph);
  indexes.set(timeline, index);
  const [company, habits] = [new LinkList(), new LinkList()];
  return (snapshot, entities, likeness) => (entityTable, relationTable) => {
    entities.forEach((entity, row) => {
      const to = historyEnd(index, graph.times, entity, snapshot);
      const from = Math.max(index.offsets[entity], to - MOST_READ);
      const known = Math.min(to - from, trainingDegrees[entity] ?? 0) + 0.1;
      const trust = known / (known + TRUSTED_DEGREE);
      const count = Math.min(to - from, MOST_EVENTS);
      company.add(entity, row, trust);
      for (let taken = 0; taken < count; taken++) {
        const at = from + Math.floor((taken * (to - from)) / count);
        company.add(index.neighbours[at], row, (1 - trust) / (count + 0.5));
        if (likeness === 'conduct') habits.add(relations[index.events[at]], row, 2 / (count + 3));
      }
    });
    return normalise(
      tf.add<tf.Tensor2D>(
        sparseProduct(entityTable, company.take(), entities.length),
        sparseProduct(relationTable, habits.take(), entities.length),
      ),
    );
  };
}
