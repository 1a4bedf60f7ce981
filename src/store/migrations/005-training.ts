import { type Kysely, sql } from 'kysely';
import { createTables, type Definitions } from './define.ts';

const TABLES: Definitions = {
  model_versions: [
    'model',
    'model:text study:text kind:text version:int maker:text evaluation:text? horizon:real? turn:int?',
  ],
  training_jobs: [
    'id',
    `id:text study:text kind:text options:text actor:text place:int state:text created:time started:time?
    ended:time? stage:text? progress:real notes:text problem:text? remedy:text? version:int?`,
  ],
};

const INDEXES = ['model_versions study kind version unique', 'training_jobs state'];

export async function up(db: Kysely<unknown>): Promise<void> {
  await createTables(db, TABLES, INDEXES);
  // Holds all that live calibration reads, in the order in which it groups it.
  await sql`create index decisions_with_outcomes
    on decisions (study, model, (round(risk * 20 + 1e-9)), participant, protocol_version, risk, outcome)
    where outcome is not null`.execute(db);
  // Until now each model was deployed from the command line, and replaced the one before it.
  await sql`insert into model_versions (model, study, kind, version, maker, turn)
    select id, study, kind, row_number() over later, 'command line', row_number() over later
    from models where kind <> 'backbone'
    window later as (partition by study, kind order by active, created, id)`.execute(db);
}
