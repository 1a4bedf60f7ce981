import { MINUTE } from '../../../core/time.ts';
import type { ParticipantState } from '../../../server/contract.ts';
import { cravingsToShow, placeIn } from '../../../trial/answers.ts';
import type { PhoneRecord } from '../../../trial/uploads.ts';
import type { RecordOf } from './database.ts';

export type Prompt = ParticipantState['prompts'][number];
export type LoggedEvent = ParticipantState['events'][number];
export type Support = NonNullable<ParticipantState['support']>;
export type Sent = Support['sent'][number];

function changing<Row extends { id: string }>(
  rows: Row[],
  id: string | undefined,
  change: (row: Row) => Partial<Row>,
): Row[] {
  return rows.map((row) => (row.id === id ? { ...row, ...change(row) } : row));
}

function withEvents(known: LoggedEvent[], added: LoggedEvent[]): LoggedEvent[] {
  const fresh = added.filter(({ id }) => !known.some((own) => own.id === id));
  return [...known, ...fresh].sort((a, b) => a.time - b.time);
}

function withAnswers(state: ParticipantState, record: RecordOf<'answers'>, time: number): ParticipantState {
  if (record.survey === 'baseline') return { ...state, baseline: record.answers };
  const survey = state.protocol.surveys[record.survey];
  const place = placeIn(record.answers, survey);
  const placed = changing(state.events, record.event, () => (place ? { place } : {}));
  return {
    ...state,
    prompts: changing(state.prompts, record.prompt, () => ({ answered: true })),
    events: withEvents(placed, cravingsToShow(record, survey, time)),
  };
}

function supportAfter(support: Support, record: RecordOf<'pause' | 'support'>, time: number): Support {
  if (record.kind === 'pause') {
    const { minutes, why } = record;
    return { ...support, pause: minutes > 0 ? { until: time + minutes * MINUTE, why } : null };
  }
  const { action, message, helped = null } = record;
  if (action === 'asked')
    return message
      ? { ...support, recent: [...support.recent.filter((id) => id !== message), message] }
      : support;
  const seen = (sent: Sent): Partial<Sent> => ({ opened: true, helped: sent.helped ?? helped });
  return { ...support, sent: changing(support.sent, record.support, seen) };
}

/** The state as it will be once the server has the record. Applying a record twice changes nothing more. */
export function applyRecord(state: ParticipantState, record: PhoneRecord, skew: number): ParticipantState {
  const time = record.time + skew;
  switch (record.kind) {
    case 'event': {
      const { id, event, level } = record;
      return { ...state, events: withEvents(state.events, [{ id, time, event, level }]) };
    }
    case 'undo':
      return { ...state, events: state.events.filter(({ id }) => id !== record.target) };
    case 'answers':
      return withAnswers(state, record, time);
    case 'settings':
      return { ...state, settings: { ...state.settings, ...record.changes } };
    case 'postpone': {
      // Only the server knows how much later it may expire.
      const putOff = ({ due, postponeMinutes }: Prompt): Partial<Prompt> =>
        postponeMinutes ? { due: Math.max(time, due) + postponeMinutes * MINUTE, postponeMinutes: 0 } : {};
      return { ...state, prompts: changing(state.prompts, record.prompt, putOff) };
    }
    case 'pause':
    case 'support':
      return state.support ? { ...state, support: supportAfter(state.support, record, time) } : state;
    case 'motion':
      return state;
  }
}

export function applyRecords(
  state: ParticipantState,
  records: PhoneRecord[],
  skew: number,
): ParticipantState {
  return records.reduce((before, record) => applyRecord(before, record, skew), state);
}
