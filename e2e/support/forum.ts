import { createHmac, randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { simulate, train } from '../../src/api/index.node.ts';
import * as library from '../../src/server/index.node.ts';
import { folderWith } from './files.ts';

/** Makes a template's study a simulated one that asks for consent to a forum link. */
export function withForum(yaml) {
  return `${yaml.replace('  kinds:\n', '  kinds:\n    forum: What you write in our forum.\n')}\nsimulated: true\n`;
}

/** A simulated forum, and a model trained on it. */
export async function simulatedForum(members = 40) {
  const [folder, model] = ['study', 'model'].map((name) => join(folderWith(), name));
  await simulate({
    out: folder,
    people: 1,
    baselineDays: 1,
    afterDays: 0,
    photoDays: 0,
    members,
    strength: 1,
  });
  await train('posts', folder, { out: model, jobs: 1 });
  return { folder, model };
}

export async function activatePosts({ data, study }, model) {
  const { version } = await library.registerModel(model, { data, study });
  await library.activateModel('posts', version, { data, study, unproven: true });
}

/** A post as Discourse's webhook serialises it. */
export function discoursePost(id, text, more = {}) {
  const time = more.created_at ?? '2025-03-03T10:00:00.000Z';
  return {
    id,
    topic_id: id,
    post_number: 1,
    post_type: 1,
    username: 'ann',
    user_id: 7,
    version: 1,
    created_at: time,
    updated_at: time,
    cooked: `<p>${text}</p>`,
    raw: text,
    topic_title: 'Hello',
    topic_archetype: 'regular',
    hidden: false,
    user_deleted: false,
    deleted_at: null,
    ...more,
  };
}

/** Sends an event as Discourse does: all from one address, each with a new id. */
export function discourseOf(server, secret, study = server.study) {
  return async (event, payload) => {
    const [type] = event.split('_');
    const body = JSON.stringify({ [type]: payload });
    const { status } = await server.call(`POST /api/studies/${study}/community/discourse`, undefined, body, {
      'x-forwarded-for': 'the forum',
      'x-discourse-event-id': randomUUID(),
      'x-discourse-event-type': type,
      'x-discourse-event': event,
      'x-discourse-event-signature': `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`,
    });
    return status;
  };
}
