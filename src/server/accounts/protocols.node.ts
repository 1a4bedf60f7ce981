import { z } from 'zod';
import { backboneFiles } from '../../api/admin/backbone.node.ts';
import { type SavedStudy, saveStudyText, textOf } from '../../api/admin/study-text.node.ts';
import { UnlitError } from '../../core/errors.ts';
import { featureOptions } from '../../signals/photos/options.ts';
import { currentProtocol, protocolOf } from '../../store/studies.ts';
import type { Db } from '../../store/tables.ts';
import type { Protocol } from '../../trial/protocol.ts';
import { readProtocol } from '../../trial/read-protocol.ts';
import { Refusal } from '../problems.ts';
import { type Call, route } from '../route.ts';

const MOST_BYTES = 500e3;
const PROTOCOL = '/api/studies/{study}/protocol';

const saved = z.object({ id: z.string(), version: z.int(), changed: z.boolean() });
const written = z.object({ text: z.string() });
const source = written.extend({
  version: z.int(),
  /** Those with access to the study, whom an alert can name. */
  staff: z.array(z.string()),
  history: z.array(
    z.object({
      version: z.int(),
      time: z.number(),
      actor: z.string().nullable(),
      reason: z.string().nullable(),
    }),
  ),
});

export type ProtocolSource = z.output<typeof source>;

function usualBackbone(): ReturnType<typeof backboneFiles> {
  const name = featureOptions.shape.backbone.parse(undefined);
  return backboneFiles(name, {}).catch((error: unknown) => {
    if (!(error instanceof UnlitError)) throw error;
    throw new UnlitError(
      error.code,
      `Nothing was saved: a study with photos needs an image model, and ${error.problem}`,
      'Try again when the server can reach huggingface.co, or have its operator use `unlit study --backbone <folder>`.',
    );
  });
}

/** `basedOn` is the version that the text was edited from, and 0 for a new study. */
function save(
  call: Call<'admin' | 'coordinator', { text: string; amendment?: string }>,
  protocol: Protocol,
  basedOn: number,
): Promise<SavedStudy> {
  const { text, amendment } = call.body;
  async function check(db: Db): Promise<void> {
    if (((await protocolOf(db, protocol.id))?.version ?? 0) === basedOn) return;
    throw new Refusal(
      'conflict',
      basedOn === 0
        ? 'A study already has that id.'
        : 'Someone has saved a newer version since you began, so yours was not saved.',
    );
  }
  return saveStudyText(
    call.store,
    { protocol, text, check, backbone: (inUse) => (inUse ? undefined : usualBackbone()) },
    { actor: call.caller.name, now: call.now(), amendment },
  );
}

async function historyOf(db: Db, study: string): Promise<ProtocolSource['history']> {
  const versions = await db
    .selectFrom('protocols')
    .select(['version', 'created'])
    .where('study', '=', study)
    .orderBy('version', 'desc')
    .execute();
  const amendments = await db.selectFrom('amendments').selectAll().where('study', '=', study).execute();
  const deeds = await db
    .selectFrom('audit')
    .select(['actor', 'action'])
    .where('study', '=', study)
    .where(
      'time',
      'in',
      versions.map(({ created }) => created),
    )
    .execute();
  return versions.map(({ version, created }) => ({
    version,
    time: created,
    actor: deeds.find(({ action }) => action.endsWith(`save protocol ${version}`))?.actor ?? null,
    reason: amendments.find(({ change }) => change === `save protocol ${version}`)?.reason ?? null,
  }));
}

export const protocolRoutes = [
  route({
    method: 'post',
    path: '/api/studies',
    summary: 'Add a study, from the text of a study.yaml. Audited',
    access: 'admin',
    body: written,
    bytes: MOST_BYTES,
    returns: saved,
    handle: async (call) => save(call, readProtocol(call.body.text, 'study.yaml'), 0),
  }),
  route({
    method: 'get',
    path: PROTOCOL,
    summary: 'The protocol as a study.yaml, and who saved each version',
    access: 'analyst',
    returns: source,
    async handle({ store: { db }, params: { study } }) {
      const { protocol, version } = await currentProtocol(db, study);
      const staff = await db
        .selectFrom('staff')
        .select('name')
        .distinct()
        .where((is) => is.or([is('study', '=', study), is('study', 'is', null)]))
        .orderBy('name')
        .execute();
      return {
        text: await textOf(db, protocol),
        version,
        staff: staff.map(({ name }) => name),
        history: await historyOf(db, study),
      };
    },
  }),
  route({
    method: 'get',
    path: `${PROTOCOL}/{version}`,
    summary: 'One version of the protocol',
    access: 'analyst',
    returns: z.custom<Protocol>(),
    async handle({ store, params: { study, version } }) {
      const found = /^\d{1,9}$/.test(version) && (await protocolOf(store.db, study, Number(version)));
      if (!found) throw new Refusal('not-found', 'There is no such version.');
      return found.protocol;
    },
  }),
  route({
    method: 'put',
    path: PROTOCOL,
    summary:
      'Save an edit of the version `basedOn`. Once the trial is frozen it needs an `amendment` reason. Audited',
    access: 'coordinator',
    body: written.extend({ basedOn: z.int().min(1), amendment: z.string().optional() }),
    bytes: MOST_BYTES,
    returns: saved,
    async handle(call) {
      const protocol = readProtocol(call.body.text, 'study.yaml');
      if (protocol.id !== call.params.study)
        throw new Refusal('bad-request', `A study keeps its id. Put back ${call.params.study}.`);
      return save(call, protocol, call.body.basedOn);
    },
  }),
];
