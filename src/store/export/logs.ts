// What a study's denominators and audits need, and no signal reads.
import { isoTime } from '../../core/time.ts';
import { MESSAGE_ONLY } from '../prompts.ts';
import { recordsOf } from '../records.ts';
import type { ExportTable, Row } from './tables.ts';

const PROMPT_COLUMNS = [
  'id',
  'survey',
  'trigger',
  'due',
  'expires',
  'postponed',
  'cancelled',
  'delivery',
  'answer',
] as const;

export const LOG_TABLES = {
  prompts: {
    file: 'log/prompts.csv',
    columns: () => [...PROMPT_COLUMNS],
    async *rows({ db }, { id }) {
      const rows = await db
        .selectFrom('prompts')
        .select(PROMPT_COLUMNS)
        .where('participant', '=', id)
        .where('survey', '!=', MESSAGE_ONLY)
        // One that is still to come is not yet part of any denominator.
        .where((is) => is.or([is('delivery', 'is not', null), is('answer', 'is not', null)]))
        .orderBy('due')
        .orderBy('id')
        .execute();
      yield rows.map((own) =>
        Object.assign(own as Row, {
          due: isoTime(own.due),
          expires: isoTime(own.expires),
          postponed: own.postponed && isoTime(own.postponed),
        }),
      );
    },
  },
  undone: {
    file: 'log/undone.csv',
    columns: () => ['id', 'time', 'event', 'level'],
    async *rows({ db }, { id }) {
      const undone = new Set((await recordsOf(db, id, 'undo')).map(({ target }) => target));
      if (undone.size === 0) return;
      yield (await recordsOf(db, id, 'event'))
        .filter((own) => undone.has(own.id))
        .map((own) => ({ ...own, time: isoTime(own.time) }));
    },
  },
  settings: {
    file: 'log/settings.csv',
    columns: () => ['time', 'received', 'timezone', 'wakes', 'sleeps', 'quit_date', 'prompts'],
    async *rows({ db }, { id }) {
      yield (await recordsOf(db, id, 'settings')).map(
        ({ time, received, changes: { prompts, quitDate, ...others } }) => ({
          ...others,
          time: isoTime(time),
          received: isoTime(received),
          quit_date: quitDate,
          prompts: prompts === undefined ? undefined : Number(prompts),
        }),
      );
    },
  },
  consents: {
    file: 'log/consents.csv',
    columns: () => ['time', 'version', 'kinds'],
    async *rows({ db }, { id, withdrawn }) {
      const rows = await db
        .selectFrom('consents')
        .selectAll()
        .where('participant', '=', id)
        .orderBy('time')
        .orderBy('id')
        .execute();
      yield rows.map(({ time, version, kinds }) => ({ time: isoTime(time), version, kinds }));
      if (withdrawn !== null) yield [{ time: isoTime(withdrawn), kinds: 'withdrawn' }];
    },
  },
  rejections: {
    file: 'log/rejections.csv',
    columns: () => ['id', 'received', 'reason'],
    async *rows({ db }, { id }) {
      const rows = await db
        .selectFrom('rejections')
        .selectAll()
        .where('participant', '=', id)
        .orderBy('received')
        .orderBy('id')
        .execute();
      yield rows.map((own) => ({ ...own, received: isoTime(own.received) }));
    },
  },
} satisfies Record<string, ExportTable>;
