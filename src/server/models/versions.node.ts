import { openAsBlob } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { activateVersion, rollBackVersion } from '../../store/model-activation.node.ts';
import { deleteVersion } from '../../store/model-deletion.node.ts';
import { modelVersion, REPORT_FILE, versionsOf } from '../../store/model-versions.node.ts';
import { modelFolder } from '../../store/models.node.ts';
import { MODEL_KINDS, type VersionedKind } from '../../store/schema/training.ts';
import { Refusal } from '../problems.ts';
import { route } from '../route.ts';
import { calibrationOf, liveCalibration } from './calibration.node.ts';

/** A report may come from anyone's machine. The sandbox gives it no script, form or origin of ours. */
const REPORT_POLICY =
  "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; frame-ancestors 'none'";

/** Needed once the trial is frozen. */
const amendment = z.string().optional();
const inUse = z.object({ active: modelVersion.nullable() });

function kindIn(params: Record<string, string>): VersionedKind {
  const kind = MODEL_KINDS.find((known) => known === params.kind);
  if (!kind) throw new Refusal('not-found', 'There is no such kind of model.');
  return kind;
}

export const versionRoutes = [
  route({
    method: 'get',
    path: '/api/studies/{study}/models',
    summary: 'Every version of the study’s models, by kind and newest first',
    access: 'analyst',
    returns: z.array(modelVersion),
    handle: ({ store, params }) => versionsOf(store.db, params.study),
  }),
  route({
    method: 'get',
    path: '/api/studies/{study}/models/{kind}/{version}/report',
    summary: 'The report of a version’s evaluation',
    access: 'analyst',
    returns: ['text/html'],
    async handle({ store, params }) {
      const versions = await versionsOf(store.db, params.study, kindIn(params));
      const model = versions.find(({ version }) => String(version) === params.version);
      if (!model?.evaluation?.hasReport) throw new Refusal('not-found', 'There is no such report.');
      return new Response(await openAsBlob(join(await modelFolder(store, model.id), REPORT_FILE)), {
        headers: { 'content-type': 'text/html; charset=utf-8', 'content-security-policy': REPORT_POLICY },
      });
    },
  }),
  route({
    method: 'delete',
    path: '/api/studies/{study}/models/{kind}/{version}',
    summary: 'Delete a version that is not in use, with its files and its evaluation. Audited',
    access: 'coordinator',
    handle: async ({ store, params, caller, now }) => {
      if (!/^\d{1,9}$/.test(params.version)) throw new Refusal('not-found', 'There is no such version.');
      const change = { actor: caller.name, now: now() };
      await deleteVersion(store, params.study, kindIn(params), Number(params.version), change);
    },
  }),
  route({
    method: 'post',
    path: '/api/studies/{study}/models/{kind}/activate',
    summary: 'Put a version into use; 0 is no model, or for risk the day-one rule. Audited',
    access: 'coordinator',
    body: z.strictObject({ version: z.int().min(0), unproven: z.boolean().optional(), amendment }),
    returns: inUse,
    async handle({ store, params, body: { version, ...reasons }, caller, now }) {
      const change = { ...reasons, actor: caller.name, now: now() };
      const active = await store.db
        .transaction()
        .execute((db) => activateVersion(db, params.study, kindIn(params), version, change));
      return { active: active ?? null };
    },
  }),
  route({
    method: 'post',
    path: '/api/studies/{study}/models/{kind}/rollback',
    summary: 'Go back to the version that was active before. Audited',
    access: 'coordinator',
    body: z.strictObject({
      /** The version that you take to be active, so that a repeated request does not go back twice. */
      from: z.int().min(0),
      amendment,
    }),
    returns: inUse,
    handle: ({ store, params, body, caller, now }) =>
      store.db.transaction().execute(async (db) => {
        const kind = kindIn(params);
        const current = (await versionsOf(db, params.study, kind)).find(({ active }) => active);
        if ((current?.version ?? 0) !== body.from)
          throw new Refusal('conflict', 'The model in use has changed. Look at it again first.');
        const change = { actor: caller.name, now: now(), amendment: body.amendment };
        return { active: (await rollBackVersion(db, params.study, kind, change)) ?? null };
      }),
  }),
  route({
    method: 'get',
    path: '/api/studies/{study}/calibration',
    summary: 'Each risk model’s logged risk against the outcomes that followed, pooled over assignment',
    access: 'analyst',
    returns: liveCalibration,
    handle: ({ store, params }) => calibrationOf(store.db, params.study),
  }),
];
