import type { Kysely } from 'kysely';
import { createTables, type Definitions } from './define.ts';

const TABLES: Definitions = {
  communities: [
    'study',
    `study:text secret:text? last_event:time? last_refusal:time? changes:int refreshed:int scored_with:text?
    problem:text? summary:text?`,
  ],
  posts: [
    'study id',
    `study:text id:text thread:text parent:text? author:text? time:time week:int version:int edited:time
    wording:int turn:int label:text? stale:int status:text? doubt:real days:real? unit:real?
    relapse:int?`,
  ],
  post_texts: ['id', 'id:int title:text text:text'],
  post_removals: [
    'study id',
    'study:text id:text reason:text version:int edited:time deleted_at:text? recoverable:int',
  ],
  closed_threads: ['study thread', 'study:text thread:text reason:text'],
  post_labels: ['study post turn', 'study:text post:text turn:int coder:text status:text time:time'],
  forum_members: [
    'study author',
    `study:text author:text account:text? joined:time? opted_in:time? opted_in_by:text? opted_in_how:text?
    stale:int stage:text last_clear:time? attempts:text stories:text?`,
  ],
  forum_links: ['participant', 'participant:text study:text author:text linked:time'],
  forum_imports: [
    'id',
    'id:text study:text created:time actor:text files:text settings:text state:text report:text?',
  ],
};

const INDEXES = [
  'posts study thread',
  'posts study author time',
  'posts study turn label doubt',
  'posts study stale',
  'post_labels study coder time',
  'forum_members study last_clear',
  'forum_links study author unique',
];

export async function up(db: Kysely<unknown>): Promise<void> {
  await createTables(db, TABLES, INDEXES);
}
