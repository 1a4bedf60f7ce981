#!/usr/bin/env node
import { CommanderError } from 'commander';
import { messageOf, UnlitError } from '../core/errors.ts';
import { createProgram } from './program.node.ts';

function exitCodeFor(error: unknown): number {
  // Commander has already printed its own message.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  // The reader of our output, such as `head`, has seen enough.
  if ((error as NodeJS.ErrnoException).code === 'EPIPE') return 0;
  process.stderr.write(`error: ${messageOf(error)}\n`);
  return error instanceof UnlitError && error.code === 'usage' ? 2 : 1;
}

try {
  await createProgram().parseAsync();
} catch (error) {
  process.exitCode = exitCodeFor(error);
}
