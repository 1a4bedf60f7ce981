import type { ReactNode } from 'react';
import './today.css';

interface ChoiceProps<Id> {
  label: string;
  options: readonly (readonly [id: Id, label: string])[];
  value: Id;
  onChange(id: NoInfer<Id>): void;
}

/** A few buttons, of which one is pressed. */
export function Choice<Id extends string | number>({
  label,
  options,
  value,
  onChange,
}: ChoiceProps<Id>): ReactNode {
  return (
    <fieldset className="row chips" aria-label={label}>
      {options.map(([id, words]) => (
        <button key={id} type="button" aria-pressed={id === value} onClick={() => onChange(id)}>
          {words}
        </button>
      ))}
    </fieldset>
  );
}
