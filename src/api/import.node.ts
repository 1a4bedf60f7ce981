import { quote, UnlitError } from '../core/errors.ts';
import { checkWritable } from '../core/output.node.ts';
import type { RunHooks } from '../core/progress.ts';
import { anyOf } from '../core/text.ts';
import type { Importer } from '../study/importers/importer.ts';
import { splitHooks } from './hooks.ts';

const forums = (): Promise<typeof import('../study/importers/forum-files.node.ts')> =>
  import('../study/importers/forum-files.node.ts');
const phones = (): Promise<typeof import('../study/importers/phones/importer.node.ts')> =>
  import('../study/importers/phones/importer.node.ts');

/** Each is loaded when it is asked for. */
const FORMATS = {
  beiwe: async () => (await phones()).phoneImporter('beiwe'),
  radar: async () => (await phones()).phoneImporter('radar'),
  aware: async () => (await phones()).phoneImporter('aware'),
  'sensor-logger': async () => (await phones()).phoneImporter('sensor-logger'),
  convokit: async () => (await forums()).forumImporter('convokit'),
  discourse: async () => (await forums()).forumImporter('discourse'),
  reddit: async () => (await forums()).forumImporter('reddit'),
  table: async () => (await import('../study/importers/own-table/index.node.ts')).importOwnTable,
};

export type ImportFormat = keyof typeof FORMATS;

type ImporterOf<Format extends ImportFormat> = Awaited<ReturnType<(typeof FORMATS)[Format]>>;
type SummaryOf<Format extends ImportFormat> = Awaited<ReturnType<ImporterOf<Format>>>;

export type ImportOptions<Format extends ImportFormat = ImportFormat> = RunHooks & {
  out: string;
} & Parameters<ImporterOf<Format>>[2];

/** Turns another platform's export into tables of the study folder `out`. */
export async function importStudy<Format extends ImportFormat>(
  format: Format,
  source: string,
  options: ImportOptions<Format>,
): Promise<SummaryOf<Format>> {
  const name = format.toLowerCase() as ImportFormat;
  if (!Object.hasOwn(FORMATS, name))
    throw new UnlitError('usage', `${quote(format)} is not a format.`, `Use ${anyOf(Object.keys(FORMATS))}.`);
  const [hooks, { out, ...settings }] = splitHooks<RunHooks & { out: string }>(options);
  await checkWritable(out);
  const importer = (await FORMATS[name]()) as Importer<object, SummaryOf<Format>>;
  return importer(source, out, settings, hooks);
}
