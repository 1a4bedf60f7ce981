import type { ColumnDataType, Kysely } from 'kysely';

/** A trailing `?` allows null. A double holds an instant exactly, and every driver gives it as a number. */
const TYPES: Record<string, ColumnDataType> = {
  text: 'text',
  int: 'integer',
  time: 'double precision',
  bytes: 'bytea',
};

const TABLES: Record<string, [key: string, columns: string]> = {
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
  for (const [name, [key, columns]] of Object.entries(TABLES)) {
    let table = db.schema.createTable<string>(name);
    for (const [column, type] of columns.split(/\s+/).map((text) => text.split(':'))) {
      table = table.addColumn(column, TYPES[type.replace('?', '')], (plain) => {
        const own = type.endsWith('?') ? plain : plain.notNull();
        // Erasing a person is one delete, which reaches every table that names them.
        if (column === 'participant')
          return own.references('participants.id').onDelete(name === 'audit' ? 'set null' : 'cascade');
        return column === 'study' ? own.references('studies.id') : own;
      });
    }
    await table.addPrimaryKeyConstraint(`${name}_key`, key.split(' ') as never[]).execute();
  }
  for (const [table, ...words] of INDEXES.map((text) => text.split(' '))) {
    const columns = words.filter((word) => word !== 'unique');
    const index = db.schema
      .createIndex(`${table}_by_${columns.join('_')}`)
      .on(table)
      .columns(columns);
    await (words.includes('unique') ? index.unique() : index).execute();
  }
}
