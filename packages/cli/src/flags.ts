import { type Command, InvalidArgumentError, Option } from 'commander';

// Flags are named as the library's options are, so commands pass them straight through. Defaults
// belong to the library too: they are only described here.

/** A parser for a flag that takes a whole number. */
export function wholeNumber(least = 1): (text: string) => number {
  return (text) => {
    if (/^\d{1,15}$/.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number of at least ${least}.`);
  };
}

/** The parser for a flag that takes a number of at least 0. */
export function nonNegativeNumber(text: string): number {
  if (text.trim() !== '' && Number.isFinite(Number(text)) && Number(text) >= 0) return Number(text);
  throw new InvalidArgumentError('It must be a number of at least 0.');
}

export function clusterCount(text: string): number | 'auto' {
  if (text === 'auto') return text;
  if (/^[1-9]\d{0,14}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be auto, or a whole number of at least 1.');
}

function jsonObject(text: string): object {
  try {
    const value = JSON.parse(text);
    if (value.constructor === Object) return value;
  } catch {}
  throw new InvalidArgumentError(`It must be a JSON object in quotes, such as '{"heads": 4}'.`);
}

const list = (text: string) => text.split(',').map((item) => item.trim());
const oneOf = (flag: string, description: string, ...choices: string[]) =>
  new Option(flag, description).choices(choices);

/** For every command that reads a table. */
export function addTableFlags(command: Command): Command {
  return command
    .optionsGroup('Reading (found from the file unless given):')
    .option('--encoding <name>', 'the text encoding, such as windows-1252 (default: UTF-8)')
    .option('--delimiter <text>', 'what separates values, such as ::, tab or space')
    .option('--comments <chars>', 'the characters that start a comment line, or none')
    .option('--skip-bad-rows', 'leave out rows that cannot be read, and count them');
}

/** For every command that reads events or facts. */
export function addTimedTableFlags(command: Command): Command {
  return addTableFlags(command)
    .option('--columns <list>', 'header names or 1-based positions, such as from,to,date', list)
    .addOption(oneOf('--decimal <mark>', 'the decimal mark', 'point', 'comma'))
    .addOption(oneOf('--date-order <order>', 'how to read 01/02/03', 'dmy', 'mdy', 'ymd'))
    .addOption(
      oneOf(
        '--time-format <kind>',
        'what times are',
        'number',
        'date',
        's',
        'ms',
        'us',
        'ns',
        'serial',
      ),
    );
}

/** For every command that reads events. */
export function addReadingFlags(command: Command): Command {
  return addTimedTableFlags(command)
    .option(
      '--event-features <list>',
      'columns of numbers that describe an event, such as 5-8',
      list,
    )
    .option('--lists <chars>', 'what separates several ids in one cell, or none')
    .option('--two-sided', 'sources and targets are different nodes, even with the same id')
    .option('--no-two-sided', 'one id is one node, whatever the columns are called')
    .option('--directed', 'take each event to go from its source to its target only');
}

/** For every command that computes. */
export function addMachineFlags(command: Command): Command {
  return command
    .optionsGroup('Machine:')
    .option('--threads <n>', 'changes speed only (default: one per core, up to 8)', wholeNumber())
    .addOption(
      oneOf(
        '--device <name>',
        'for TensorFlow.js (default: wasm)',
        'wasm',
        'native',
        'cuda',
        'webgpu',
        'auto',
      ),
    );
}

/** For every command that writes a folder. */
export function addOutputFlags(command: Command): Command {
  return command
    .optionsGroup('Output:')
    .option('--out <dir>', 'the folder to write the results to')
    .option('--force', 'replace an earlier run there; other files are never replaced');
}

export function presetFlag(description: string): Option {
  return oneOf('--preset <name>', description, 'default', 'paper');
}

/** For every command that trains. It includes the machine and output flags. */
export function addTrainingFlags(command: Command): Command {
  command
    .optionsGroup('Training:')
    .option('--seed <n>', 'the same seed gives the same bytes (default: 0)', wholeNumber(0))
    .option('--epochs <n>', 'train for exactly this many epochs', wholeNumber(0))
    .option('--batch-size <n>', 'samples in a step', wholeNumber())
    .option('--learning-rate <rate>', "the optimiser's step size", nonNegativeNumber)
    .addOption(presetFlag("our settings, or the paper's as printed"));
  return addOutputFlags(addMachineFlags(command));
}

/** For every command that saves checkpoints. */
export function addResumeFlags(command: Command): Command {
  return command
    .optionsGroup('Output:')
    .option('--resume', 'go on with the interrupted run in --out')
    .option(
      '--checkpoint-seconds <s>',
      'time between checkpoints (default: 60)',
      nonNegativeNumber,
    );
}

/** For every command that trains a backbone. */
export function addBackboneFlags(command: Command): Command {
  return command
    .optionsGroup('Model:')
    .option(
      '--backbone <name>',
      'htne (the default for clustering), tgn, trend, none, or the path of your own module',
    )
    .option('--backbone-options <json>', 'for the backbone, such as \'{"heads": 4}\'', jsonObject)
    .option('--dimensions <d>', 'the width of the embedding', wholeNumber())
    .option('--start <file>', 'a starting embedding, in any form that --features takes')
    .option('--history <l>', 'earlier neighbours in each sample', wholeNumber(0))
    .option('--negatives <q>', 'negatives in each sample', wholeNumber());
}

/** For every command that fits TGC. It includes the backbone flags. */
export function addClusteringFlags(command: Command): Command {
  command
    .optionsGroup('Model:')
    .option('--clusters <k|auto>', 'the number of clusters (default: auto)', clusterCount)
    .option(
      '--level <n>',
      'report this column of levels.csv, from 0 for the coarsest',
      wholeNumber(0),
    );
  return addBackboneFlags(command)
    .option('--no-drift', 'embed each node among all of its partners, not its latest')
    .option('--node-weight <w>', 'the weight of the node-level loss', nonNegativeNumber)
    .option('--batch-weight <w>', 'the weight of the batch-level loss', nonNegativeNumber);
}

/** The environment keeps a password out of the list of processes and the shell's history. */
export function redisFlag(description: string): Option {
  return new Option('--redis <url>', description).env('DRIFTGRAPH_REDIS');
}

export function featuresFlag(): Option {
  return new Option('--features <file>', 'a table, .npy or word2vec file with a row for each node');
}

/** For the commands that end with one clustering. */
export function addResultFlags(command: Command): Command {
  return command
    .optionsGroup('Model:')
    .addOption(featuresFlag())
    .optionsGroup('Output:')
    .option('--labels <file>', 'true labels of some or all nodes; they only score the result')
    .option('--soft', "also write each node's share in each cluster, as memberships.csv");
}
