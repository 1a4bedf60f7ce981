import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { sql } from 'kysely';
import { z } from 'zod';
import { messageOf, UnlitError } from '../../core/errors.ts';
import { parseOptions } from '../../core/options.ts';
import { checkWritable, writeFolder } from '../../core/output.node.ts';
import type { RunHooks } from '../../core/progress.ts';
import { featureOptions } from '../../signals/photos/options.ts';
import { saveProtocol } from '../../store/amending.node.ts';
import { audit } from '../../store/audit.node.ts';
import { studyFiles } from '../../store/export/writing.node.ts';
import { activeModels, addModel } from '../../store/models.node.ts';
import { dataOptions } from '../../store/options.ts';
import { peopleIn } from '../../store/participants.ts';
import { withStore } from '../../store/store.node.ts';
import { chooseStudy } from '../../store/studies.ts';
import { readProtocol } from '../../trial/read-protocol.ts';
import { splitHooks } from '../hooks.ts';
import { backboneFiles } from './backbone.node.ts';

export const COMMAND_LINE = 'command line';

const studyOptions = dataOptions.omit({ study: true }).extend({
  backbone: featureOptions.shape.backbone,
  /** Why, once the trial is frozen. */
  amendment: z.string().optional(),
});
const exportOptions = dataOptions.extend({
  out: z.string().min(1),
  /** Leaves out whatever shows who was assigned what. */
  blinded: z.boolean().default(false),
});

export type StudyOptions = z.input<typeof studyOptions> & RunHooks;
export type ExportOptions = z.input<typeof exportOptions> & RunHooks;

/** Adds the study in a `study.yaml` to a server's data, or amends it. The server may be running. */
export async function saveStudy(
  file: string,
  options: StudyOptions = {},
): Promise<{ id: string; version: number; changed: boolean }> {
  const [hooks, given] = splitHooks(options);
  const { data, backbone, amendment } = parseOptions(studyOptions, given);
  const text = await readFile(file, 'utf8').catch((error: unknown) => {
    throw new UnlitError(
      'bad-input',
      `The file cannot be read (${messageOf(error)}).`,
      '`unlit protocol` prints one to start from.',
      { file },
    );
  });
  const protocol = readProtocol(text, file);
  const { id } = protocol;
  return withStore(
    data,
    async (store) => {
      const inUse = (await activeModels(store.db, id)).find(({ kind }) => kind === 'backbone');
      const wanted =
        protocol.consent.kinds.photo_features && (!inUse || given.backbone)
          ? await backboneFiles(backbone, hooks)
          : undefined;
      if (inUse && wanted && inUse.outputs[0] !== wanted.identity)
        throw new UnlitError(
          'bad-input',
          'This study already has another backbone, and features of two cannot be compared.',
          'Leave out --backbone, or give the study a new id.',
        );
      const change = { actor: COMMAND_LINE, now: Date.now(), amendment };
      const saved = await store.db.transaction().execute((db) => saveProtocol(db, protocol, change));
      if (wanted && !inUse)
        await addModel(
          store,
          id,
          { kind: 'backbone', outputs: [wanted.identity] },
          wanted.files,
          COMMAND_LINE,
          Date.now(),
        );
      return { id, ...saved };
    },
    true,
  );
}

/** Writes a study folder as of one moment. The server may be running. */
export async function exportStudy(options: ExportOptions): Promise<{ study: string; people: number }> {
  const [hooks, given] = splitHooks(options);
  const { data, study: named, out, blinded } = parseOptions(exportOptions, given);
  await checkWritable(out);
  // An earlier export may hold the photos of someone since erased.
  if (existsSync(out) && (await readdir(out)).length > 0)
    throw new UnlitError('bad-output', 'This folder is not empty.', 'Give --out a new folder.', {
      file: out,
    });
  return withStore(data, async (store) => {
    const study = await chooseStudy(store.db, named);
    await audit(store.db, Date.now(), { actor: COMMAND_LINE, action: 'export', study });
    // A reading transaction sees one moment, and holds up no writer.
    await sql`begin`.execute(store.db);
    try {
      const people = await peopleIn(store.db, study);
      await writeFolder(out, await studyFiles(store, study, people, blinded), hooks.signal);
      return { study, people: people.length };
    } finally {
      await sql`rollback`.execute(store.db);
    }
  });
}
