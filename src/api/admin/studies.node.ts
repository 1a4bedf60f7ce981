import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import { messageOf, UnlitError } from '../../core/errors.ts';
import { parseOptions } from '../../core/options.ts';
import type { RunHooks } from '../../core/progress.ts';
import { featureOptions } from '../../signals/photos/options.ts';
import { saveProtocol } from '../../store/amending.node.ts';
import { activeModels, addModel } from '../../store/models.node.ts';
import { dataOptions } from '../../store/options.ts';
import { withStore } from '../../store/store.node.ts';
import { readProtocol } from '../../trial/read-protocol.ts';
import { splitHooks } from '../hooks.ts';
import { backboneFiles } from './backbone.node.ts';

export const COMMAND_LINE = 'command line';

const studyOptions = dataOptions.omit({ study: true }).extend({
  backbone: featureOptions.shape.backbone,
  /** Why, once the trial is frozen. */
  amendment: z.string().optional(),
});

export type StudyOptions = z.input<typeof studyOptions> & RunHooks;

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
