import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { z } from 'zod';
import { UnlitError } from '../../core/errors.ts';
import { parseOptions } from '../../core/options.ts';
import { checkWritable, writeFolder } from '../../core/output.node.ts';
import type { RunHooks } from '../../core/progress.ts';
import { audit } from '../../store/audit.node.ts';
import { EXPORT_FORMATS, studyFiles } from '../../store/export/writing.node.ts';
import { dataOptions } from '../../store/options.ts';
import { peopleIn } from '../../store/participants.ts';
import { COMMAND_LINE } from '../../store/staff.node.ts';
import { inSnapshot } from '../../store/store.node.ts';
import { splitHooks } from '../hooks.ts';
import { clockOption, inStudy } from './in-study.node.ts';

const exportOptions = dataOptions.extend({
  out: z.string().min(1),
  format: z.enum(EXPORT_FORMATS).default('csv'),
  /** The clock, for simulations. */
  now: clockOption,
  /** Leaves out whatever shows who was assigned what. */
  blinded: z.boolean().default(false),
});

export type ExportOptions = z.input<typeof exportOptions> & RunHooks;

/** Writes a study folder as of one moment. The server may be running. */
export async function exportStudy(options: ExportOptions): Promise<{ study: string; people: number }> {
  const [hooks, given] = splitHooks(options);
  const { out, format, blinded, now, ...where } = parseOptions(exportOptions, given);
  await checkWritable(out);
  // An earlier export may hold the photos of someone since erased.
  if (existsSync(out) && (await readdir(out)).length > 0)
    throw new UnlitError('bad-output', 'This folder is not empty.', 'Give --out a new folder.', {
      file: out,
    });
  return inStudy(where, async (store, study) => {
    await audit(store.db, now(), { actor: COMMAND_LINE, action: 'export', study });
    return inSnapshot(store, async (snapshot) => {
      const [people, { signal }] = [await peopleIn(snapshot.db, study), hooks];
      await writeFolder(
        out,
        await studyFiles(snapshot, study, people, blinded, { format, now: now(), signal }),
        signal,
      );
      return { study, people: people.length };
    });
  });
}
