import type { ReactNode } from 'react';
import {
  COURSES,
  MOST_NOTE,
  MOST_PPM,
  type Observation,
  RELATIONS,
  SEVERITIES,
} from '../../../../trial/observations.ts';
import { Field, inWords, Options, type Values } from '../../kit.ts';

/** A new one has only its kind and time. */
export type Draft = Pick<Observation, 'kind' | 'at'> &
  Partial<Omit<Extract<Observation, { kind: 'adverse_event' }>, 'kind'> & { value: number }>;

export function entryFrom(kind: Observation['kind'], { value, serious, ...others }: Values): object {
  return { ...others, kind, value: Number(value), serious: serious === 'on' };
}

function Select({
  label,
  name,
  options,
  value,
}: {
  label: string;
  name: string;
  options: readonly string[];
  value?: string;
}): ReactNode {
  return (
    <Field label={label}>
      <select name={name} required defaultValue={value ?? ''}>
        <option value="">Choose…</option>
        <Options of={options.map((id) => [id, inWords(id)])} />
      </select>
    </Field>
  );
}

export function ObservationFields({
  draft,
  timezone,
  currency,
}: {
  draft: Draft;
  timezone: string;
  currency: string;
}): ReactNode {
  const { kind, at, value, note } = draft;
  const isEvent = kind === 'adverse_event';
  const amount = { name: 'value', type: 'number', step: 'any', min: 0, required: true, defaultValue: value };
  return (
    <>
      <div className="fields">
        <Field label={isEvent ? 'When it began' : 'When'} hint={`Their time, in ${timezone}`}>
          <input name="at" type="datetime-local" required defaultValue={at} />
        </Field>
        {kind === 'carbon_monoxide' && (
          <Field label="Reading (ppm)">
            <input {...amount} max={MOST_PPM} />
          </Field>
        )}
        {kind === 'payment' && (
          <Field label={`Amount (${currency})`}>
            <input {...amount} />
          </Field>
        )}
        {isEvent && (
          <>
            <Select label="Severity" name="severity" options={SEVERITIES} value={draft.severity} />
            <Select label="Related to the study" name="related" options={RELATIONS} value={draft.related} />
            <Select label="Course" name="course" options={COURSES} value={draft.course} />
          </>
        )}
      </div>
      {isEvent && (
        <Field
          label="Serious"
          hint="Such as a threat to life or a stay in hospital. Unlit reports it to nobody: follow your safety plan."
        >
          <input name="serious" type="checkbox" defaultChecked={draft.serious} />
        </Field>
      )}
      <Field
        label={isEvent ? 'What happened' : 'Note'}
        hint="It is in exports and in their own download, so write no names."
      >
        <textarea name="note" required={isEvent} maxLength={MOST_NOTE} defaultValue={note} />
      </Field>
    </>
  );
}
