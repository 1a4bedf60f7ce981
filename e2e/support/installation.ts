import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { registerModel } from '../../src/server/index.node.ts';
import { readBlob } from '../../src/store/blobs.node.ts';
import { withStore } from '../../src/store/store.node.ts';
import { protocolTemplate } from '../../src/trial/templates/index.ts';
import { answersTo, SURROUNDINGS } from './answers.mjs';
import { discourseOf, discoursePost } from './forum.ts';
import { riskModel } from './register.ts';
import { runningTrial } from './running-trial.ts';

export async function sendPhoto(person, background) {
  const jpeg = await sharp({ create: { width: 40, height: 20, channels: 3, background } })
    .jpeg()
    .toBuffer();
  return person.send(answersTo('surroundings', SURROUNDINGS, { photo: { jpeg: jpeg.toString('base64') } }));
}

async function addPhotoStudy(server) {
  const photos = protocolTemplate('photos')
    .replace('upload_photos: false', 'upload_photos: true')
    .replace('  kinds:', '  kinds:\n    photos: The photos.');
  await server.save(photos, { backbone: server.backbone });
  const photographers = [await server.join({ study: 'photos' }), await server.join({ study: 'photos' })];
  for (const person of photographers) await sendPhoto(person, 'teal');
  return photographers;
}

/** A running server with a frozen trial, a model, a forum, staff, and a second study with photos. */
export async function installation({ withPhotos = true } = {}) {
  const { server, people } = await runningTrial({ people: 3, words: 'Für Zoë 🚭 "\\\n' });
  const { data, clock } = server;
  await registerModel(riskModel(), { data, now: clock.now });
  const photographers = withPhotos ? await addPhotoStudy(server) : [];
  const admin = await server.staff('Ada', 'admin');
  const manage = (route, body) => server.call(route.replace(' ', ' /api/studies/trial'), admin, body);
  const forum = discourseOf(server, (await manage('POST /community/secret')).body.secret, 'trial');
  for (const [id, username] of ['ann', 'bob', 'bob', 'cat'].entries())
    await forum(
      'post_created',
      discoursePost(id + 1, `Words of ${username} ${id}`, { username, user_id: username.charCodeAt(0) }),
    );
  await manage('PUT /community/member/opt-in?name=cat', { how: 'By message' });
  return { server, people, photographers, manage, forum };
}

/** Every row and file, read by other means than a backup's. */
export function everythingIn(where) {
  const bytes = (_, value) =>
    value instanceof ArrayBuffer || value?.type === 'Buffer'
      ? Buffer.from(value.data ?? value).toString('hex')
      : value;
  return withStore(where, async ({ db, blobs }) => {
    const all = { files: {} };
    for (const { name, schema } of await db.introspection.getTables()) {
      if (schema === 'pgboss') continue;
      const rows = await db.selectFrom(name).selectAll().execute();
      all[name] = rows
        .map((row) => JSON.stringify(row, bytes))
        .sort()
        .map((text) => JSON.parse(text));
    }
    for (const prefix of ['photos/', 'models/'])
      for await (const { key } of blobs.list(prefix))
        all.files[key] = (await readBlob(blobs, key)).toString('base64');
    return all;
  });
}

export function filesUnder(folder) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));
}
