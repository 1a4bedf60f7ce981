import { createHmac, timingSafeEqual } from 'node:crypto';
import { z } from 'zod';
import { MINUTE } from '../../core/time.ts';
import { findCommunity, setCommunity } from '../../store/community/communities.ts';
import { receive, retitle } from '../../store/community/receiving.node.ts';
import { closeThread } from '../../store/community/removing.node.ts';
import type { News } from '../../store/community/verdict.ts';
import { forForums } from '../../store/locking.ts';
import type { Db } from '../../store/tables.ts';
import {
  type DiscoursePost,
  discoursePost,
  importedFrom,
  isNotice,
  isWhisper,
  PRIVATE,
  threadOf,
} from '../../study/importers/discourse-post.ts';
import { identifier, writing } from '../../study/importers/forum-import.ts';
import { newToken } from '../../trial/codes.ts';
import { readBody } from '../bodies.ts';
import { Refusal } from '../problems.ts';
import { route } from '../route.ts';
import { audited } from './auditing.node.ts';
import { COMMUNITY } from './contract.ts';

const WEBHOOK = `${COMMUNITY}/discourse`;
const EVENTS = new Map<string, News['event']>([
  ['post_destroyed', 'destroyed'],
  ['post_recovered', 'recovered'],
]);

/** A ping, or an event of any other type, has neither. */
const delivery = z.object({
  post: discoursePost.optional(),
  topic: z.object({ id: identifier, title: writing, archetype: writing }).optional(),
});

export function webhookPath(study: string): string {
  return WEBHOOK.replace('{study}', study);
}

function isSigned(body: Buffer, secret: string, signature: string | null): boolean {
  const expected = Buffer.from(`sha256=${createHmac('sha256', secret).update(body).digest('hex')}`);
  const given = Buffer.from(signature ?? '');
  return given.length === expected.length && timingSafeEqual(given, expected);
}

async function takePost(db: Db, study: string, post: DiscoursePost, name: string): Promise<void> {
  const { revision, ...copy } = importedFrom(post, post.topic_title);
  if (post.topic_archetype === PRIVATE) return closeThread(db, study, copy.thread, 'private');
  const event = EVENTS.get(name);
  // As hidden, since a post can be turned into a whisper after it was stored.
  const withdrawn = revision.withdrawn ?? (isWhisper(post) || isNotice(post) ? 'hidden' : null);
  const [outcome] = await receive(db, study, [{ ...copy, revision: { ...revision, withdrawn, event } }]);
  // A topic goes with its first post, and nothing is sent about the replies.
  if (post.post_number === 1 && event === 'destroyed' && outcome !== 'unchanged')
    await closeThread(db, study, copy.thread, 'deleted');
}

export const webhookRoutes = [
  route({
    method: 'post',
    path: WEBHOOK,
    summary: 'Take a post or topic event from Discourse, signed in X-Discourse-Event-Signature',
    access: 'public',
    signed: true,
    bytes: 2e6,
    async handle({ store, params: { study }, request, now }) {
      const community = await findCommunity(store.db, study);
      if (!community?.secret) throw new Refusal('not-found', 'There is no such webhook.');
      const body = Buffer.from(await request.arrayBuffer());
      if (!isSigned(body, community.secret, request.headers.get('x-discourse-event-signature'))) {
        // At most once a minute, so that strangers cannot keep the disk busy.
        if (now() - (community.last_refusal ?? 0) > MINUTE)
          await setCommunity(store.db, study, { last_refusal: now() });
        throw new Refusal('unauthorised', 'The signature does not match this webhook’s secret.');
      }
      // Discourse sends JSON whichever content type it was told to name.
      const { post, topic } = readBody(body.toString(), delivery);
      const name = request.headers.get('x-discourse-event') ?? '';
      await forForums(store.db, async (db) => {
        if (post) await takePost(db, study, post, name);
        else if (topic?.archetype === PRIVATE) await closeThread(db, study, threadOf(topic.id), 'private');
        else if (topic?.title && name === 'topic_edited')
          await retitle(db, study, threadOf(topic.id), topic.title);
        await setCommunity(db, study, { last_event: now() });
      });
    },
  }),
  route({
    method: 'post',
    path: `${COMMUNITY}/secret`,
    summary: 'Make the webhook’s secret, which ends any earlier one. It is shown only here. Audited',
    access: 'coordinator',
    returns: z.object({ path: z.string(), secret: z.string() }),
    handle: (call) =>
      audited(call, 'make webhook secret', async (db, study) => {
        const secret = newToken();
        await setCommunity(db, study, { secret, last_event: null, last_refusal: null });
        return { path: webhookPath(study), secret };
      }),
  }),
  route({
    method: 'delete',
    path: `${COMMUNITY}/secret`,
    summary: 'End the webhook. Posts are kept. Audited',
    access: 'coordinator',
    handle: (call) => audited(call, 'end webhook', (db, study) => setCommunity(db, study, { secret: null })),
  }),
];
