import type { ReactNode } from 'react';
import type { Observed } from '../../../../server/monitoring/observations.node.ts';
import { newCode } from '../../../../trial/codes.ts';
import { MOST_NOTE, type Observation } from '../../../../trial/observations.ts';
import {
  Badge,
  Card,
  Confirm,
  Empty,
  Field,
  formatDateTime,
  inWords,
  post,
  Table,
  useStudy,
  wallDate,
} from '../../kit.ts';
import { entryFrom, ObservationFields } from './observation-form.tsx';
import type { Subject } from './subject.ts';

const WORDS = {
  carbon_monoxide: { title: 'Carbon monoxide', one: 'a reading', none: 'No readings' },
  adverse_event: { title: 'Adverse events', one: 'an adverse event', none: 'No adverse events' },
  payment: { title: 'Payments', one: 'a payment', none: 'No payments' },
};

export function money(amount: number, currency: string | undefined): string {
  return new Intl.NumberFormat('en-GB', { style: 'currency', currency }).format(amount);
}

function whenOf({ entry }: Observed): string {
  return formatDateTime(Date.parse(`${entry.at}Z`), 'UTC');
}

function gistOf({ entry, currency }: Observed): string {
  if (entry.kind === 'carbon_monoxide') return `${entry.value} ppm`;
  if (entry.kind === 'payment') return money(entry.value, currency);
  const related = /^un/.test(entry.related) ? entry.related : `${entry.related} related`;
  return inWords([entry.severity, ...(entry.serious ? ['serious'] : []), related, entry.course].join(', '));
}

function Summary({ own }: { own: Observed }): ReactNode {
  const [{ entry, actor }, limit] = [own, useStudy().protocol.follow_ups?.carbon_monoxide_ppm ?? Infinity];
  return (
    <>
      <p>
        <strong>{gistOf(own)}</strong>{' '}
        {entry.kind === 'carbon_monoxide' && entry.value >= limit && (
          <Badge tone="caution">{limit} or more</Badge>
        )}
        {entry.kind === 'adverse_event' && entry.serious && <Badge tone="danger">Serious</Badge>}
      </p>
      <p className="paragraphs">{entry.note}</p>
      <small className="soft">
        {whenOf(own)} · entered by {actor}
      </small>
    </>
  );
}

const REASON = (
  <Field label="Reason" hint="It is kept, with your name and what the entry said before.">
    <input name="reason" required maxLength={MOST_NOTE} />
  </Field>
);

export function Observations({
  person,
  api,
  kind,
  note,
}: Subject & { kind: Observation['kind']; note?: string }): ReactNode {
  const { protocol, locked } = useStudy();
  const [{ timezone, now }, { title, one, none }] = [person, WORDS[kind]];
  const corrections = person.corrections.filter(({ former }) => former.entry.kind === kind);
  const isLocked = kind === 'carbon_monoxide' && locked !== null;
  const changes = (own: Observed): ReactNode => {
    const path = `${api}/observations/${own.id}/corrections`;
    const button = { small: true, disabled: isLocked };
    return (
      <div className="row trailing">
        <Confirm
          {...{ ...button, label: 'Correct', title: `Correct ${one}`, confirm: 'Save' }}
          onConfirm={({ reason, ...values }) => post(path, { reason, entry: entryFrom(kind, values) })}
        >
          <ObservationFields draft={own.entry} timezone={timezone} currency={own.currency ?? ''} />
          {REASON}
        </Confirm>
        <Confirm
          {...{ ...button, label: 'Remove', title: `Remove ${one}`, confirm: 'Remove' }}
          onConfirm={({ reason }) => post(path, { reason })}
        >
          <Summary own={own} />
          {REASON}
        </Confirm>
      </div>
    );
  };
  return (
    <Card
      title={title}
      note={isLocked ? 'The data is locked, so readings can no longer change.' : note}
      actions={
        <Confirm
          {...{
            small: true,
            disabled: isLocked,
            label: `Record ${one}`,
            title: `Record ${one}`,
            confirm: 'Save',
          }}
          onConfirm={(values, { dataset }) => {
            // One id for as long as the form is open, so that trying again cannot record it twice.
            dataset.id ??= newCode();
            return post(`${api}/observations`, { id: dataset.id, entry: entryFrom(kind, values) });
          }}
        >
          <ObservationFields
            draft={{ kind, at: wallDate(now, timezone).toISOString().slice(0, 16) }}
            {...{ timezone, currency: protocol.currency }}
          />
        </Confirm>
      }
    >
      <Table
        label={title}
        rows={person.observations.filter(({ entry }) => entry.kind === kind)}
        rowKey={({ id }) => id}
        empty={<Empty title={`${none} recorded`} />}
        columns={[
          { header: 'Entry', cell: (own) => <Summary own={own} /> },
          { header: 'Change', numeric: true, cell: changes },
        ]}
      />
      {corrections.length > 0 && (
        <details>
          <summary>Corrections ({corrections.length})</summary>
          <ul>
            {corrections.map(({ time, actor, reason, removed, former }) => (
              <li key={former.id + time}>
                {formatDateTime(time, timezone)}: {actor} {removed ? 'removed' : 'corrected'} “
                {[gistOf(former), whenOf(former), former.entry.note].filter(Boolean).join(', ')}”. Reason:{' '}
                {reason}
              </li>
            ))}
          </ul>
        </details>
      )}
    </Card>
  );
}
