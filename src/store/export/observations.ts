// What staff have recorded of people.
import { isoTime } from '../../core/time.ts';
import type { Tables } from '../tables.ts';
import type { ExportTable, Row } from './tables.ts';

function rowOf({ id, time, entered, actor, value, body }: Tables['observations']): Row {
  const { serious, ...details } = JSON.parse(body);
  return {
    ...details,
    id,
    time: isoTime(time),
    received: isoTime(entered),
    entered_by: actor,
    ppm: value,
    amount: value,
    serious: Number(serious),
  };
}

function tableOf(kind: Tables['observations']['kind'], file: string, columns: string[]): ExportTable {
  return {
    file,
    columns: () => ['time', ...columns, 'note', 'id', 'received', 'entered_by'],
    async *rows({ db }, { id }) {
      const rows = await db
        .selectFrom('observations')
        .selectAll()
        .where('participant', '=', id)
        .where('kind', '=', kind)
        .orderBy('time')
        .orderBy('id')
        .execute();
      yield rows.map(rowOf);
    },
  };
}

export const OBSERVATION_TABLES = {
  carbon_monoxide: { ...tableOf('carbon_monoxide', 'carbon_monoxide.csv', ['ppm']), holdsOutcomes: true },
  adverse_events: tableOf('adverse_event', 'log/adverse_events.csv', [
    'severity',
    'serious',
    'related',
    'course',
  ]),
  payments: tableOf('payment', 'log/payments.csv', ['amount', 'currency']),
  corrections: {
    file: 'log/corrections.csv',
    holdsOutcomes: true,
    columns: () => ['time', 'observation', 'kind', 'removed', 'reason', 'corrected_by', 'former'],
    async *rows({ db }, { id }) {
      const rows = await db
        .selectFrom('corrections')
        .selectAll()
        .where('participant', '=', id)
        .orderBy('time')
        .orderBy('id')
        .execute();
      yield rows.map((own) => {
        const { kind, time, value, body }: Tables['observations'] = JSON.parse(own.former);
        const former = JSON.stringify({
          time: isoTime(time),
          value: value ?? undefined,
          ...JSON.parse(body),
        });
        return { ...own, time: isoTime(own.time), kind, corrected_by: own.actor, former };
      });
    },
  },
} satisfies Record<string, ExportTable>;
