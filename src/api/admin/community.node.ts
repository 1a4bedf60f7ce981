import { z } from 'zod';
import { UnlitError } from '../../core/errors.ts';
import { parseOptions } from '../../core/options.ts';
import { Random } from '../../core/random.ts';
import { STATUSES, type Status } from '../../core/records.ts';
import { HOUR } from '../../core/time.ts';
import { audit } from '../../store/audit.node.ts';
import { gatherPosts, takePosts } from '../../store/community/importing.node.ts';
import { addLabel } from '../../store/community/labelling.ts';
import { setMember } from '../../store/community/members.ts';
import { refreshCommunity } from '../../store/community/refresh.node.ts';
import { forForums } from '../../store/locking.ts';
import { dataOptions } from '../../store/options.ts';
import { COMMAND_LINE } from '../../store/staff.node.ts';
import { protocolOf } from '../../store/studies.ts';
import type { Db } from '../../store/tables.ts';
import { listFolder } from '../../study/folder.node.ts';
import { readSettings } from '../../study/settings.node.ts';
import { inStudy } from './in-study.node.ts';

const forumOptions = dataOptions.extend({
  /** The forum's times are moved so that its last post was written an hour before this. */
  now: z.number().optional(),
  /** The share of members who have opted in. */
  optedIn: z.number().min(0).max(1).default(0.6),
  /** How many of the posts with a status get it from simulated coders. */
  coded: z.int().min(0).default(120),
});

export type SimulatedForumOptions = z.input<typeof forumOptions>;

const SLIPS = 0.08;
/** The last few are left waiting for a second coder or a tie-breaker. */
const UNFINISHED = 10;

async function simulateCoders(
  db: Db,
  study: string,
  truths: Map<string, Status>,
  time: number,
): Promise<void> {
  const random = new Random(1, 'coders');
  const posts = await db.selectFrom('posts').select(['id', 'wording']).where('study', '=', study).execute();
  for (const [index, { id, wording }] of posts.filter((post) => truths.has(post.id)).entries()) {
    const truth = truths.get(id) as Status;
    for (const coder of index < truths.size - UNFINISHED ? [1, 2, 3] : [1]) {
      const status = random.chance(SLIPS) ? random.pick(STATUSES.filter((other) => other !== truth)) : truth;
      await addLabel(db, { study, post: id, coder: `Simulated coder ${coder}` }, { wording, status, time });
    }
  }
}

/** Makes the forum of a folder from `simulate` a study's community, and scores it with any active posts model. */
export async function loadSimulatedForum(
  folder: string,
  options: SimulatedForumOptions = {},
): Promise<{ posts: number; optedIn: string[] }> {
  const { now = Date.now(), optedIn, coded, ...where } = parseOptions(forumOptions, options);
  // Opt-ins and coders' labels must never be made up for real people.
  if (!(await readSettings((await listFolder(folder)).settings)).simulated)
    throw new UnlitError('bad-input', 'This study is not simulated.', 'Import it on the Community page.', {
      file: folder,
    });
  const gathered = await gatherPosts(folder, { format: 'table' });
  const shift = now - HOUR - gathered.posts.reduce((last, { time }) => Math.max(last, time), 0);
  const random = new Random(1, 'forum');
  const truths = new Map(
    random
      .shuffle(gathered.posts.flatMap(({ id, status }) => (status ? [[id, status] as const] : [])))
      .slice(0, coded),
  );
  const posts = gathered.posts.map((post) => ({
    ...post,
    time: post.time + shift,
    status: truths.has(post.id) ? undefined : post.status,
  }));
  const joined = new Map([...gathered.joined].map(([author, time]) => [author, time + shift]));
  const willing = [...joined.keys()].filter(() => random.chance(optedIn));
  return inStudy(where, async (store, study) => {
    if (!(await protocolOf(store.db, study))?.protocol.simulated)
      throw new UnlitError(
        'bad-input',
        'A simulated forum must not be mixed with real data.',
        'Load it into a study with simulated: true.',
      );
    await takePosts(store.db, study, { ...gathered, posts, joined });
    await forForums(store.db, async (db) => {
      const optIn = { opted_in: now, opted_in_by: COMMAND_LINE, opted_in_how: 'Simulated' };
      for (const author of willing) await setMember(db, study, author, optIn);
      await simulateCoders(db, study, truths, now);
      await audit(db, now, { actor: COMMAND_LINE, action: 'load a simulated forum', study });
    });
    await refreshCommunity(store, study, () => now);
    return { posts: posts.length, optedIn: willing };
  });
}
