import type { Kysely } from 'kysely';
import { createTables, type Definitions } from './define.ts';

const TABLES: Definitions = {
  server_state: ['name', 'name:text value:text'],
  studies: ['id', 'id:text version:int erased:int'],
  protocols: ['study version', 'study:text version:int created:time body:text'],
  participants: [
    'id',
    `id:text study:text joined:time start_date:text withdrawn:time? seed:int consent:text preferences:text
    recovery_hash:text push:text? planned:time`,
  ],
  invitations: ['hash', 'hash:text study:text created:time participant:text?'],
  devices: ['hash', 'hash:text participant:text created:time'],
  loggers: [
    'participant',
    'participant:text hash:text source:text created:time last_received:time? last_problem:text?',
  ],
  consents: ['participant id', 'participant:text id:text time:time version:int kinds:text'],
  records: [
    'participant id',
    'participant:text id:text kind:text time:time received:time trigger:text body:text',
  ],
  chunks: [
    'participant id',
    'participant:text id:text time:time received:time trigger:text source:text readings:int data:bytes',
  ],
  photos: ['participant id', 'participant:text id:text backbone:text? features:bytes? has_file:int'],
  rejections: ['participant id', 'participant:text id:text received:time reason:text'],
  prompts: [
    'participant id',
    `participant:text id:text survey:text trigger:text due:time expires:time closes:time postpone_minutes:int
    postponed:time? former_due:time? former_expires:time? cancelled:int answer:text? delivery:text? push_after:time?`,
  ],
  staff: ['hash', 'hash:text name:text role:text study:text? created:time'],
  audit: ['id', 'id:text time:time actor:text action:text study:text? participant:text?'],
  models: ['id', 'id:text study:text kind:text created:time outputs:text active:int erased_since:int'],
};

const INDEXES = [
  'participants study',
  'participants planned',
  'participants recovery_hash unique',
  'invitations participant',
  'devices participant',
  'loggers hash unique',
  'records participant kind time',
  'chunks participant time',
  'prompts participant expires',
  'prompts push_after',
  'audit time',
  'audit participant',
];

export async function up(db: Kysely<unknown>): Promise<void> {
  await createTables(db, TABLES, INDEXES);
}
