// A forum of any size, of simulated text.
import { createHmac } from 'node:crypto';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { evaluate, simulate, train } from '../dist/api/index.node.js';
import { Random } from '../dist/core/random.js';
import { DAY } from '../dist/core/time.js';
import { WORK } from './harness.mjs';

/** A small forum, with a model of it and that model's evaluation. They are made once. */
export async function postsModel() {
  const folder = join(WORK, 'small-forum');
  const [study, model, report] = ['study', 'model', 'report'].map((name) => join(folder, name));
  if (!existsSync(join(report, 'metrics.json'))) {
    rmSync(folder, { recursive: true, force: true });
    await simulate({ out: study, people: 1, baselineDays: 1, afterDays: 0, photoDays: 0 });
    await train('posts', study, { out: model, jobs: 1 });
    await evaluate('posts', study, { out: report, folds: 2, jobs: 1 });
  }
  return { study, model, report };
}

/** As JSON Lines. As in real forums, a few members write most: of 5,435, the busiest has one post in 18. */
export async function forumTable({ posts, members, days, end, seed }) {
  const random = new Random(seed, 'community');
  const small = join((await postsModel()).study, 'posts.jsonl');
  const samples = readFileSync(small, 'utf8').trim().split('\n').map(JSON.parse);
  const lines = Array.from({ length: posts }, (_, id) => {
    const thread = Math.max(0, 9 * (Math.floor(id / 9) - (id % 9 ? random.below(20) : 0)));
    return JSON.stringify({
      ...{ id, thread, parent: id % 9 ? thread : null },
      author: `member${Math.floor(members * random.uniform() ** 3)}`,
      time: new Date(end - days * DAY * (1 - id / posts)),
      text: Array.from({ length: 1 + random.below(4) }, () => random.pick(samples).text).join(' '),
    });
  });
  return lines.join('\n');
}

/** A new post by the busiest member, as Discourse's webhook sends it. */
export function signedPost(id, secret, time) {
  const post = { id, topic_id: id, post_number: 1, username: 'member0', cooked: '<p>Day 14!</p>' };
  const body = JSON.stringify({ post: { ...post, created_at: new Date(time) } });
  const signature = `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`;
  return { body, headers: { 'x-discourse-event-signature': signature } };
}
