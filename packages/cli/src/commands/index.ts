import type { Command } from 'commander';
import { addSample } from './sample.ts';
import { addScore } from './score.ts';

/** In the order that the help lists them. */
export const COMMANDS: ((program: Command) => void)[] = [addSample, addScore];
