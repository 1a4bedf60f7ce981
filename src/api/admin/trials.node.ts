import type { z } from 'zod';
import { parseOptions } from '../../core/options.ts';
import type { RunHooks } from '../../core/progress.ts';
import { dataOptions } from '../../store/options.ts';
import { COMMAND_LINE } from '../../store/staff.node.ts';
import type { Db } from '../../store/tables.ts';
import { type Change, lockData, setStopped } from '../../store/trials.node.ts';
import { splitHooks } from '../hooks.ts';
import { changeStudy } from './in-study.node.ts';

export type TrialOptions = z.input<typeof dataOptions> & RunHooks;

async function changing(
  options: TrialOptions,
  apply: (db: Db, study: string, change: Change) => Promise<void>,
): Promise<string> {
  return changeStudy(parseOptions(dataOptions, splitHooks(options)[1]), async (db, study) => {
    await apply(db, study, { actor: COMMAND_LINE, now: Date.now() });
    return study;
  });
}

/** Stops every prompt of a study, surveys too, and returns its id. The server may be running. */
export function stopPrompts(options: TrialOptions = {}): Promise<string> {
  return changing(options, (db, study, change) => setStopped(db, study, true, change));
}

export function resumePrompts(options: TrialOptions = {}): Promise<string> {
  return changing(options, (db, study, change) => setStopped(db, study, false, change));
}

/** Ends a trial's randomisation and its blinding, for good. */
export function lockTrial(options: TrialOptions = {}): Promise<string> {
  return changing(options, lockData);
}
