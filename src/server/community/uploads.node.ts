import { z } from 'zod';
import { sum } from '../../core/numbers.ts';
import { whole } from '../../core/text.ts';
import { zoneNamed } from '../../core/time.ts';
import { findCommunity, noteChange } from '../../store/community/communities.ts';
import { IMPORT_LIMITS, importSettings } from '../../store/community/imports.ts';
import { keepUpload, uploadedFiles, uploadPrefix } from '../../store/community/uploaded.node.ts';
import { Refusal } from '../problems.ts';
import { type Call, route } from '../route.ts';
import { audited } from './auditing.node.ts';
import { CHORE, COMMUNITY, sources } from './contract.ts';
import { webhookPath } from './webhook.node.ts';

const IMPORT = `${COMMUNITY}/imports/{import}`;
const RECENT_IMPORTS = 10;

async function openUpload({ store, params }: Call<'coordinator', unknown>): Promise<string> {
  if (!z.uuid().safeParse(params.import).success)
    throw new Refusal('bad-request', 'An import’s id is a UUID of your choosing.');
  if (
    await store.db.selectFrom('forum_imports').select('id').where('id', '=', params.import).executeTakeFirst()
  )
    throw new Refusal('conflict', 'This import has already started.');
  return uploadPrefix(params.study, params.import);
}

async function* upTo(room: number, body: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let size = 0;
  for await (const piece of body) {
    size += piece.length;
    if (size > room)
      throw new Refusal(
        'too-large',
        `An import’s files are limited to ${IMPORT_LIMITS.bytes / 1e6} MB in all.`,
      );
    yield piece;
  }
}

export const uploadRoutes = [
  route({
    method: 'get',
    path: `${COMMUNITY}/sources`,
    summary: 'The state of the webhook, and the latest imports',
    access: 'coordinator',
    returns: sources,
    async handle({ store: { db }, params: { study } }) {
      const own = await findCommunity(db, study);
      const imports = await db
        .selectFrom('forum_imports')
        .select(['id', 'created', 'actor', 'files', 'state', 'report'])
        .where('study', '=', study)
        .orderBy('created', 'desc')
        .orderBy('id', 'desc')
        .limit(RECENT_IMPORTS)
        .execute();
      return {
        webhook: own?.secret
          ? { path: webhookPath(study), lastEvent: own.last_event, lastRefusal: own.last_refusal }
          : null,
        limits: IMPORT_LIMITS,
        imports: imports.map(({ files, report, ...row }) => ({
          ...row,
          files: JSON.parse(files),
          report: row.state === 'done' ? JSON.parse(report as string) : null,
          problem: row.state === 'failed' ? JSON.parse(report as string) : null,
        })),
      };
    },
  }),
  route({
    method: 'put',
    path: `${IMPORT}/{file}`,
    summary: 'Upload one file of an import, as the body',
    access: 'coordinator',
    bytes: IMPORT_LIMITS.bytes,
    async handle(call) {
      const prefix = await openUpload(call);
      const name = call.params.file.replace(/^\.|[/\\<>:"|?*\p{Cc}]/gu, '_');
      if (Buffer.byteLength(name) > 200) throw new Refusal('bad-request', 'The file’s name is too long.');
      const others = (await uploadedFiles(call.store, prefix)).filter((other) => other.name !== name);
      if (others.length >= IMPORT_LIMITS.files)
        throw new Refusal('too-large', `An import is limited to ${whole(IMPORT_LIMITS.files)} files.`);
      const room = IMPORT_LIMITS.bytes - sum(others.map(({ size }) => size));
      const body = (call.request.body ?? []) as AsyncIterable<Uint8Array>;
      await keepUpload(call.store, prefix, name, upTo(room, body), call.now());
    },
  }),
  route({
    method: 'post',
    path: IMPORT,
    summary: 'Start importing the files that were uploaded. Audited',
    access: 'coordinator',
    body: importSettings,
    async handle(call) {
      const { body, caller, params, now, wake } = call;
      const files = (await uploadedFiles(call.store, await openUpload(call))).map(({ name }) => name);
      if (files.length === 0) throw new Refusal('bad-request', 'No file has been uploaded.');
      if (body.timezone !== undefined) zoneNamed(body.timezone);
      await audited(call, 'import posts', async (db, study) => {
        await db
          .insertInto('forum_imports')
          .values({
            id: params.import,
            study,
            created: now(),
            actor: caller.name,
            state: 'waiting',
            files: JSON.stringify(files),
            settings: JSON.stringify(body),
          })
          .execute();
        await noteChange(db, study);
      });
      wake(CHORE);
    },
  }),
];
