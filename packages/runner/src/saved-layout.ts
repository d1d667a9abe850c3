import { InputError } from '@driftgraph/core';

const ABOUT_LAYOUT = /--date-order|--time-format|there is no column/;

/** Reads a later file for a saved model: as the first file was read, unless the options say otherwise. */
export async function readWithLayout<Options extends object, Result>(
  read: (path: string, options: Options) => Promise<Result>,
  path: string,
  layout: Options | undefined,
  options: Options,
): Promise<Result> {
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  try {
    return await read(path, { ...options, ...layout, ...Object.fromEntries(given) });
  } catch (cause) {
    // The message may blame a flag that the user never passed.
    if (!layout || !(cause instanceof InputError && ABOUT_LAYOUT.test(cause.message))) throw cause;
    throw new InputError(
      `${cause.message} The file is read as the model's first file was, unless --columns, --date-order or --time-format overrules that.`,
      { cause },
    );
  }
}
