/** A recipe for a `T`, such as a function, that can be sent to another thread and built there. */
export interface Portable<T> {
  readonly portable: string;
  readonly module: string;
  readonly state: unknown;
  /** Never set: it only carries the type. */
  readonly builds?: T;
}

const builders = new Map<string, (state: never, thread: number) => unknown>();

/**
 * Call at the top level of a module, with its `import.meta.url` and a name that is unique in it.
 * A worker imports that module and runs `build` on a structured clone of the state, so the state
 * is plain data, other portables, and typed arrays in shared memory.
 */
export function definePortable<State, T>(
  module: string,
  name: string,
  build: (state: State, thread: number) => T,
): (state: State) => Portable<T> {
  let portable = `${module} ${name}`;
  // In a bundle, all modules have one address.
  while (builders.has(portable)) portable += '+';
  builders.set(portable, build);
  return (state) => ({ portable, module, state });
}

/** Builds the thing in this thread. */
export function revive<T>({ portable, state }: Portable<T>, thread: number): T {
  const build = builders.get(portable);
  if (!build) throw new Error(`${portable} must be defined at the top level of its module.`);
  return build(state as never, thread) as T;
}

/** The modules that define the portables within `value`. Throws on an array that threads would not share. */
export function modulesWithin(value: unknown, path = 'task'): string[] {
  if (typeof value !== 'object' || value === null) return [];
  if (ArrayBuffer.isView(value)) {
    if (value.buffer instanceof SharedArrayBuffer) return [];
    throw new Error(`${path} must be in shared memory: use an Arena or sharedArray.`);
  }
  const within = Object.entries(value).flatMap(([key, item]) =>
    modulesWithin(item, `${path}.${key}`),
  );
  return 'portable' in value ? [(value as Portable<unknown>).module, ...within] : within;
}
