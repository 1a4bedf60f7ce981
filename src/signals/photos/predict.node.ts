import { basename } from 'node:path';
import { parseOptions } from '../../core/options.ts';
import { checkWritable, writeFolder } from '../../core/output.node.ts';
import type { RunHooks } from '../../core/progress.ts';
import { PHOTO_LABELS, type PhotoLabel } from '../../core/records.ts';
import { riskFrom } from '../../evaluation/calibration.ts';
import { parseCard } from '../model-folder.node.ts';
import type { SavedModel, Scores } from '../signal.node.ts';
import { type Scorer, scorer } from './card.ts';
import { withPhotoCrew } from './look.node.ts';
import { predictOptions } from './options.ts';
import { findSubjects, lookWith } from './scoring.node.ts';
import { logOddsIn } from './sight.ts';
import type { Look } from './worker.node.ts';

/** An output that the model was not trained for is absent. */
export type PhotoScore = { file: string } & Partial<Record<PhotoLabel, number>>;

function risksIn(look: Look, model: Scorer): Omit<PhotoScore, 'file'> {
  const risks = model.outputs.map((own, output) => [own.name, riskFrom(logOddsIn(look, output, own))]);
  return Object.fromEntries(risks);
}

export function predict(
  saved: SavedModel,
  path: string,
  options: object,
  hooks: RunHooks,
): Promise<Scores<PhotoScore>> {
  const settings = parseOptions(predictOptions, options);
  const model = parseCard(scorer, saved.card, saved.file);
  return withPhotoCrew({ ...hooks, jobs: settings.jobs }, async (crew) => {
    if (settings.heatMaps) await checkWritable(settings.heatMaps);
    const subjects = await findSubjects(path, { ...settings, ...hooks });
    if (subjects.album?.study.settings.simulated) hooks.onNote?.('This study is simulated.');
    const looks = await lookWith(saved, model, subjects, crew, hooks, settings.heatMaps ? 0 : undefined);
    const scored = subjects.photos.flatMap(({ file, id }, row) =>
      looks[row]
        ? { row: { file: file || id, ...risksIn(looks[row], model) }, heatMap: looks[row].heatMap }
        : [],
    );
    const first = model.outputs[0].name;
    // Loose photos are places to compare, so the riskiest comes first.
    if (!subjects.album) scored.sort((a, b) => Number(b.row[first]) - Number(a.row[first]));
    if (settings.heatMaps) {
      const digits = String(scored.length).length;
      const named = scored.flatMap(({ row, heatMap }, i) =>
        heatMap ? [[`${String(i + 1).padStart(digits, '0')}-${basename(row.file)}.heat.jpg`, heatMap]] : [],
      );
      await writeFolder(settings.heatMaps, Object.fromEntries(named), hooks.signal);
    }
    return { columns: ['file', ...PHOTO_LABELS], rows: scored.map(({ row }) => row) };
  });
}
