import { DAY } from '../../core/time.ts';
import { findCommunity, NO_MODEL, SETTLED } from '../../store/community/communities.ts';
import { FEWEST_MEMBERS, fitToShow, type Summary } from '../../store/community/summary.ts';
import { versionsOf } from '../../store/model-versions.node.ts';
import { route } from '../route.ts';
import { audited } from './auditing.node.ts';
import { COMMUNITY, overview, support } from './contract.ts';
import { isBehind } from './upkeep.node.ts';

const RECENT_DAYS = 14;
const MOST_NAMED = 1000;
/** The most pressing first. */
const NEEDS = ['after-relapse', 'first-days', 'preparing'] as const;
const NOTHING: Summary = { posts: 0, members: 0, weeks: [] };

export const overviewRoutes = [
  route({
    method: 'get',
    path: COMMUNITY,
    summary: 'The community’s size, and what its posts and members showed each week. Not a quit rate',
    access: 'analyst',
    returns: overview,
    async handle({ store: { db }, params: { study }, now }) {
      const community = await findCommunity(db, study);
      const { posts, members, weeks }: Summary = community?.summary ? JSON.parse(community.summary) : NOTHING;
      const model = (await versionsOf(db, study, 'posts')).find(({ active }) => active);
      const { labelled } = await db
        .selectFrom('posts')
        .select(({ fn }) => fn.countAll().as('labelled'))
        .where('study', '=', study)
        .where('turn', '=', SETTLED)
        .executeTakeFirstOrThrow();
      return {
        posts,
        members,
        labelled: Number(labelled),
        model: model?.version ?? null,
        updating: community !== undefined && isBehind(community, model?.id ?? NO_MODEL),
        problem: community?.problem ?? null,
        weeks: weeks.map((week) => fitToShow(week, now())),
      };
    },
  }),
  route({
    method: 'get',
    path: `${COMMUNITY}/support`,
    summary: 'A model’s guess at who may need support now. It names only members who opted in. Audited',
    access: 'coordinator',
    returns: support,
    handle: (call) =>
      audited(call, 'view who may need support', async (db, study) => {
        const recent = db
          .selectFrom('forum_members')
          .where('study', '=', study)
          .where('last_clear', '>=', call.now() - RECENT_DAYS * DAY)
          .where('stage', 'in', NEEDS);
        const named = await recent
          .select(['author as name', 'stage', 'last_clear as lastClear'])
          .$narrowType<{ lastClear: number }>()
          .where('opted_in', 'is not', null)
          .orderBy('last_clear', 'desc')
          .orderBy('author')
          .limit(MOST_NAMED)
          .execute();
        const counts = await recent
          .select(({ fn }) => ['stage', fn.countAll().as('count')])
          .where('opted_in', 'is', null)
          .groupBy('stage')
          .execute();
        const others = NEEDS.map((stage) => {
          const count = Number(counts.find((own) => own.stage === stage)?.count ?? 0);
          return { stage, atLeast: count - (count % FEWEST_MEMBERS) };
        });
        const members = NEEDS.flatMap((stage) => named.filter((own) => own.stage === stage));
        return { days: RECENT_DAYS, members, others, step: FEWEST_MEMBERS };
      }),
  }),
];
