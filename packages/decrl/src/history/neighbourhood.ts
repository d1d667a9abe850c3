import { type EntityCounts, POWER } from './entity-counts.ts';
import type { NameWords } from './name-words.ts';
import { likeliestSteps, StepCache, Walk } from './nearby.ts';

/** The entities two steps from the subject of one query at a time. */
export class Neighbourhood {
  /** To the partners of the subject's partners, and to the bearers of the words in its name. */
  readonly byPartners: Walk;
  readonly byWords: Walk;
  /** Each entity's chief partners. */
  readonly partners: StepCache;
  readonly #namesakes: StepCache;
  readonly #words: NameWords;
  #snapshot = -1;

  constructor({ overall, bySubject }: EntityCounts, words: NameWords, entityCount: number) {
    this.byPartners = new Walk(entityCount);
    this.byWords = new Walk(entityCount);
    const met = overall.blank();
    this.partners = new StepCache(entityCount, (entity) => {
      met.read(bySubject, 'objects', entity, this.#snapshot);
      return likeliestSteps(met.items, (other) => met.count(other, POWER));
    });
    const activity = (entity: number) => overall.count(entity, POWER);
    this.#namesakes = new StepCache(words.tableRows, (word) =>
      likeliestSteps(words.bearers[word].filter(activity), activity),
    );
    this.#words = words;
  }

  /** The counts must be at this snapshot. */
  moveTo(subject: number, snapshot: number): void {
    if (snapshot !== this.#snapshot) {
      this.partners.clear();
      this.#namesakes.clear();
      this.#snapshot = snapshot;
    }
    const rarity = (word: number) => this.#words.rarities[word] ** 2;
    this.byPartners.take(this.partners.from(subject), this.partners);
    this.byWords.take(likeliestSteps([...this.#words.of(subject)], rarity), this.#namesakes);
  }
}
