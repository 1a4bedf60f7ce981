// The tables that only a study with an intervention or alerts has.
import { isoTime } from '../../core/time.ts';
import type { Protocol } from '../../trial/protocol.ts';
import { recordsOf } from '../records.ts';
import type { Tables } from '../tables.ts';
import type { ExportTable, Row } from './tables.ts';

function intervenes(protocols: Protocol[]): boolean {
  return protocols.some(({ intervention }) => intervention);
}

/** Whether a message reached the phone, as far as is known. */
function delivered({
  treated,
  opened,
  delivery,
}: Pick<Tables['decisions'], 'treated' | 'opened' | 'delivery'>): number | undefined {
  if (!treated || (delivery === 'unknown' && opened === null)) return undefined;
  return Number(opened !== null || delivery === 'pushed');
}

export const TRIAL_TABLES = {
  decisions: {
    file: 'decisions.csv',
    applies: intervenes,
    revealsAssignment: true,
    columns: () => [
      ...['time', 'due', 'available', 'reason', 'probability', 'treated', 'outcome', 'outcome_time'],
      ...['option', 'message', 'delivered', 'delivery', 'opened', 'helped', 'risk', 'threshold'],
      ...['hour', 'days_since_quit', 'recent_lapse', 'model_version', 'protocol_version'],
    ],
    async *rows({ db }, { id }) {
      const rows = await db
        .selectFrom('decisions')
        .select(['time', 'due', 'available', 'reason', 'probability', 'treated', 'outcome', 'outcome_time'])
        .select(['option', 'message', 'delivery', 'opened', 'helped', 'risk', 'threshold', 'hour'])
        .select(['days_since_quit', 'recent_lapse', 'model as model_version', 'protocol_version'])
        .where('participant', '=', id)
        .orderBy('due')
        .execute();
      yield rows.map((own) =>
        Object.assign(own as Row, {
          time: isoTime(own.time),
          due: isoTime(own.due),
          outcome_time: own.outcome_time && isoTime(own.outcome_time),
          delivered: delivered(own),
          opened: own.treated ? Number(own.opened !== null) : undefined,
        }),
      );
    },
  },
  support: {
    file: 'log/support.csv',
    applies: intervenes,
    revealsAssignment: true,
    columns: () => ['id', 'time', 'received', 'action', 'support', 'message', 'helped'],
    async *rows({ db }, { id }) {
      yield (await recordsOf(db, id, 'support')).map(({ time, received, helped, ...own }) => ({
        ...own,
        time: isoTime(time),
        received: isoTime(received),
        helped: helped === undefined ? undefined : Number(helped),
      }));
    },
  },
  pauses: {
    file: 'log/pauses.csv',
    applies: intervenes,
    columns: () => ['time', 'received', 'minutes', 'why'],
    async *rows({ db }, { id }) {
      yield (await recordsOf(db, id, 'pause')).map((own) => ({
        ...own,
        time: isoTime(own.time),
        received: isoTime(own.received),
      }));
    },
  },
  alerts: {
    file: 'log/alerts.csv',
    applies: (protocols) => protocols.some(({ alerts }) => alerts?.length),
    columns: () => ['time', 'survey', 'item', 'answer', 'acknowledged', 'acknowledged_by'],
    async *rows({ db }, { id }) {
      const rows = await db
        .selectFrom('alerts')
        .selectAll()
        .where('participant', '=', id)
        .orderBy('time')
        .orderBy('id')
        .execute();
      yield rows.map((own) => ({
        ...own,
        time: isoTime(own.time),
        answer: String(JSON.parse(own.answer)),
        acknowledged: own.acknowledged && isoTime(own.acknowledged),
      }));
    },
  },
} satisfies Record<string, ExportTable>;
