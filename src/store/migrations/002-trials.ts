import type { Kysely } from 'kysely';
import { createTables, type Definitions } from './define.ts';

const TABLES: Definitions = {
  trials: ['study', 'study:text seed:int allocated:int frozen:time? stopped:time? locked:time?'],
  amendments: ['id', 'id:text study:text time:time actor:text change:text reason:text'],
  scores: ['participant source time', 'participant:text source:text time:time received:time value:real'],
  decisions: [
    'participant due',
    `participant:text due:time study:text time:time protocol_version:int available:int reason:text?
    risk:real? threshold:real? model:text? reasons:text? hour:real days_since_quit:int? recent_lapse:int?
    probability:real treated:int option:text? message:text? delivery:text? opened:time? helped:int?
    outcome:real? outcome_time:time?`,
  ],
  recollections: ['participant', 'participant:text until:time release:text body:text'],
  alerts: [
    'participant id',
    `participant:text id:text study:text time:time survey:text item:text answer:text notify:text pushed:int
    acknowledged:time? acknowledged_by:text?`,
  ],
  staff_push: ['endpoint', 'endpoint:text name:text subscription:text'],
  observations: [
    'participant id',
    'participant:text id:text kind:text time:time entered:time actor:text value:real? body:text',
  ],
};

const INDEXES = [
  'participants next_decision',
  'participants study next_decision',
  'decisions study available',
  'alerts study acknowledged',
  'alerts pushed',
  'records participant received',
  'scores participant received',
];

const COLUMNS = [
  ['participants', 'next_decision', 'double precision'],
  ['participants', 'arm', 'text'],
  ['participants', 'paused_until', 'double precision'],
  ['participants', 'paused_for', 'text'],
  ['prompts', 'decision', 'double precision'],
] as const;

export async function up(db: Kysely<unknown>): Promise<void> {
  for (const [table, column, type] of COLUMNS)
    await db.schema.alterTable(table).addColumn(column, type).execute();
  await createTables(db, TABLES, INDEXES);
}
