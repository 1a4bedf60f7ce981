import { z } from 'zod';
import { parseOptions } from '../../core/options.ts';
import type { RunHooks } from '../../core/progress.ts';
import { featureOptions } from '../../signals/photos/options.ts';
import { dataOptions } from '../../store/options.ts';
import { COMMAND_LINE } from '../../store/staff.node.ts';
import { withStore } from '../../store/store.node.ts';
import { readYamlText } from '../../study/yaml.node.ts';
import { readProtocol } from '../../trial/read-protocol.ts';
import { splitHooks } from '../hooks.ts';
import { backboneFiles } from './backbone.node.ts';
import { type SavedStudy, saveStudyText } from './study-text.node.ts';

const studyOptions = dataOptions.omit({ study: true }).extend({
  backbone: featureOptions.shape.backbone,
  /** Why, once the trial is frozen. */
  amendment: z.string().optional(),
});

export type StudyOptions = z.input<typeof studyOptions> & RunHooks;

/** Adds the study in a `study.yaml` to a server's data, or amends it. The server may be running. */
export async function saveStudy(file: string, options: StudyOptions = {}): Promise<SavedStudy> {
  const [hooks, given] = splitHooks(options);
  const { backbone, amendment, ...where } = parseOptions(studyOptions, given);
  const text = await readYamlText(file, '`unlit protocol` prints one to start from.');
  const saving = {
    protocol: readProtocol(text, file),
    text,
    backbone: (inUse: boolean) => (!inUse || given.backbone ? backboneFiles(backbone, hooks) : undefined),
  };
  return withStore(
    where,
    (store) => saveStudyText(store, saving, { actor: COMMAND_LINE, now: Date.now(), amendment }),
    true,
  );
}
