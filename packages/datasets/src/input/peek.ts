/** The first items of a sequence, and the whole sequence still to be read. */
export async function peek<T>(
  items: AsyncIterable<T>,
  isEnough: (head: T[]) => boolean,
): Promise<{ head: T[]; all: AsyncIterable<T> }> {
  const iterator = items[Symbol.asyncIterator]();
  const head: T[] = [];
  while (!isEnough(head)) {
    const next = await iterator.next();
    if (next.done) break;
    head.push(next.value);
  }
  const unread = [...head];
  async function* all(): AsyncIterable<T> {
    // Taking items out lets go of them while the rest is read.
    while (unread.length > 0) yield unread.shift() as T;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  return { head, all: all() };
}
