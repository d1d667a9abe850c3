import { checkChoice, type Progress } from '@driftgraph/core';

/** A path, `-` for standard input, bytes, a stream of bytes, or records (objects or arrays). */
export type Source = string | URL | Uint8Array | Iterable<object> | AsyncIterable<object | string>;

/** A header name, or a position counted from 1. */
export type ColumnName = string | number;

const DATE_ORDERS = ['dmy', 'mdy', 'ymd'] as const;
const DECIMAL_MARKS = ['point', 'comma'] as const;
const TIME_FORMATS = ['number', 'date', 's', 'ms', 'us', 'ns', 'serial'] as const;

export type DateOrder = (typeof DATE_ORDERS)[number];
export type DecimalMark = (typeof DECIMAL_MARKS)[number];
export type TimeFormat = (typeof TIME_FORMATS)[number];

/** What every reader accepts. Whatever is left out is found from the data. */
export interface TableOptions {
  /** For text with no byte-order mark. Default `utf-8`. */
  encoding?: string;
  /** The text between values, `tab`, or `space` for any run of spaces and tabs. */
  delimiter?: string;
  /** The characters that start a comment line, or `none`. */
  comments?: string;
  decimal?: DecimalMark;
  /** Whether the ids `1.0` and `1` are different nodes, as they are beside an id such as `1.5`. */
  decimalIds?: boolean;
  /** Leave out rows that cannot be read, and count them in a note. */
  skipBadRows?: boolean;
  onProgress?: (progress: Progress) => void;
  signal?: AbortSignal;
}

/** What a saved layout knows of the file that it came from. */
export interface FirstFile {
  /** As the option `columns` would name them. */
  readonly columns: readonly ColumnName[];
  readonly width: number;
  /** The header's names for the event features, in their order. */
  readonly features?: readonly string[];
  readonly lacksWeights?: boolean;
  /** It has users and items that share no id, and so were not named apart. */
  readonly sidesApart?: boolean;
}

/** What the readers of events and facts accept. */
export interface TimedOptions extends TableOptions {
  /**
   * Of events: the source, the target, the time and perhaps a weight. Of facts: the subject, the
   * relation, the object and the time. The time may be `date+time`.
   */
  columns?: readonly ColumnName[];
  /** Also returns the rows, in the file's order. */
  keepRows?: boolean;
  /** The columns' names, for a file with no header line. */
  header?: readonly string[];
  /** In a saved layout. `columns` overrules it. */
  first?: FirstFile;
  dateOrder?: DateOrder;
  /** `number` keeps numbers as they are. The rest become Unix seconds; `date` is any spelling. */
  timeFormat?: TimeFormat;
}

/** The file's rows in its own order, one for each event or fact, and what was read from them. */
export interface KeptRows {
  readonly header?: readonly string[];
  readonly cells: string[][];
  readonly subjects: string[];
  readonly relations?: string[];
  readonly objects: string[];
  readonly times: Float64Array;
}

/** What a layout says of the times that were read. */
export interface TimeLayout extends Pick<TimedOptions, 'timeFormat' | 'dateOrder' | 'decimal'> {
  /** Whether they are Unix seconds, rather than plain numbers, durations or times of day. */
  readonly dates: boolean;
  /** In seconds east of UTC, if every date had this one offset. */
  readonly utcOffset?: number;
}

export interface NotingOptions extends TableOptions {
  /** Receives sentences for the user, on what was chosen or left out. */
  onNote?: (note: string) => void;
}

export function checkChoices({ decimal, dateOrder, timeFormat }: TimedOptions): void {
  if (decimal !== undefined) checkChoice('decimal', decimal, DECIMAL_MARKS);
  if (dateOrder !== undefined) checkChoice('dateOrder', dateOrder, DATE_ORDERS);
  if (timeFormat !== undefined) checkChoice('timeFormat', timeFormat, TIME_FORMATS);
}
