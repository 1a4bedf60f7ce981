import { basename } from 'node:path';
import { z } from 'zod';
import { anyOf } from '../../../core/text.ts';
import { isoTime } from '../../../core/time.ts';
import { COLUMN_TYPES } from '../../../store/export/meanings.ts';
import { parquetName } from '../../../store/export/parquet.node.ts';
import { dictionaryOf, sheetsOf, sheetText } from '../../../store/export/sheets.node.ts';
import { EXPORT_TABLES, sourceFor, tablesOf } from '../../../store/export/source.ts';
import { EXPORT_FORMATS } from '../../../store/export/writing.node.ts';
import { type Person, peopleIn } from '../../../store/participants.ts';
import { Refusal } from '../../problems.ts';
import { route } from '../../route.ts';
import { download } from '../../streaming.node.ts';
import { blindingOf } from '../blinding.node.ts';
import { auditCall, type StaffCall } from '../subject.node.ts';
import { checkRoom, exportedBytes } from './sending.node.ts';

const PARQUET = 'application/vnd.apache.parquet';
const text = z.string().optional();

const catalogue = z.object({
  blinded: z.union([z.boolean(), z.literal('fully')]),
  /** The tables that blinding keeps from the reader. */
  withheld: z.array(z.string()),
  tables: z.array(
    z.object({
      name: z.string(),
      file: z.string(),
      about: z.string(),
      entries: z.array(
        z.object({
          column: z.string(),
          type: z.enum(COLUMN_TYPES),
          meaning: z.string(),
          unit: text,
          values: text,
          survey: text,
          protocol_versions: text,
        }),
      ),
    }),
  ),
});
export type Catalogue = z.output<typeof catalogue>;

function formatOf({ query: { format = 'csv' } }: StaffCall): (typeof EXPORT_FORMATS)[number] {
  const known = EXPORT_FORMATS.find((own) => own === format);
  if (!known) throw new Refusal('bad-request', `format: Use ${anyOf(EXPORT_FORMATS)}.`);
  return known;
}

async function offerTo(call: StaffCall, people: Person[]) {
  const blinded = await blindingOf(call);
  const source = await sourceFor(call.store, call.params.study, blinded);
  const sheets = await sheetsOf(source, people, call.now());
  const withheld = [...tablesOf({ ...source, blinded: false }).keys()].filter((name) => !sheets.has(name));
  return { blinded, sheets, withheld };
}

export const exportRoutes = [
  route({
    method: 'get',
    path: '/api/studies/{study}/tables',
    summary: 'The tables that you may export, and what each of their columns means',
    access: 'analyst',
    returns: catalogue,
    async handle(call) {
      const { sheets, ...blinding } = await offerTo(call, []);
      const tables = [...sheets].map(([name, { file, about, entries }]) => ({ name, file, about, entries }));
      return { ...blinding, tables };
    },
  }),
  route({
    method: 'get',
    path: '/api/studies/{study}/tables/{table}',
    summary: `One table of the export, as text or with ?format=parquet: ${Object.keys(EXPORT_TABLES).join(', ')}, posts, authors. Also dictionary, as CSV. Audited`,
    access: 'analyst',
    returns: ['text/csv', 'application/jsonl', PARQUET],
    async handle(call) {
      const [{ study, table }, format] = [call.params, formatOf(call)];
      const { blinded, sheets, withheld } = await offerTo(call, await peopleIn(call.store.db, study));
      if (withheld.includes(table))
        throw new Refusal('forbidden', 'Until the data lock, only the unblinded role may have this table.');
      const sheet = table === 'dictionary' ? dictionaryOf(sheets) : sheets.get(table);
      if (!sheet) throw new Refusal('not-found', 'There is no such table.');
      const [name, isText] = [basename(sheet.file), format === 'csv' || table === 'dictionary'];
      if (!isText) checkRoom();
      await auditCall(call, `export ${table}`);
      if (isText)
        return download(sheetText(sheet), name, name.endsWith('.csv') ? 'text/csv' : 'application/jsonl');
      return download(exportedBytes(call, { blinded, table }), parquetName(name), PARQUET);
    },
  }),
  route({
    method: 'get',
    path: '/api/studies/{study}/export',
    summary: 'The study folder as of one moment, zipped, with tables as CSV or with ?format=parquet. Audited',
    access: 'analyst',
    returns: ['application/zip'],
    async handle(call) {
      const [format, blinded] = [formatOf(call), await blindingOf(call)];
      checkRoom();
      await auditCall(call, blinded ? 'export, blinded' : 'export');
      const name = [
        call.params.study,
        isoTime(call.now()).slice(0, 10),
        format,
        ...(blinded ? ['blinded'] : []),
      ];
      return download(exportedBytes(call, { blinded, format }), `${name.join('-')}.zip`, 'application/zip');
    },
  }),
];
