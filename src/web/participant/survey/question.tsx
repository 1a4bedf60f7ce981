import { type ReactNode, useState } from 'react';
import type { Answers, Item } from '../../../trial/items.ts';
import { Button, Scale, Tick } from '../ui/controls.tsx';

export type Answer = Answers[string] | undefined;

interface Props {
  item: Item;
  value: Answer;
  change(value: Answer): void;
}

export function takesOneTap({ type }: Item): boolean {
  return type === 'yes_no' || type === 'scale' || type === 'choice';
}

function NumberField({ item, value, change }: Props & { item: { min: number; max: number } }): ReactNode {
  const [text, setText] = useState(String(value ?? ''));
  return (
    <div className="field">
      <input
        type="number"
        inputMode={item.min < 0 ? undefined : 'decimal'}
        step="any"
        min={item.min}
        max={item.max}
        required={!item.optional}
        aria-label={item.question}
        value={text}
        onChange={({ target }) => {
          setText(target.value);
          change(target.value === '' ? undefined : target.valueAsNumber);
        }}
      />
    </div>
  );
}

const YES_NO = [
  { id: true, label: 'Yes' },
  { id: false, label: 'No' },
];

export function Question({ item, value, change }: Props): ReactNode {
  switch (item.type) {
    case 'yes_no':
    case 'choice':
      return (
        <fieldset className="options" aria-label={item.question}>
          {(item.type === 'choice' ? item.options : YES_NO).map(({ id, label }) => (
            <Button key={String(id)} aria-pressed={value === id} onClick={() => change(id)}>
              {label}
            </Button>
          ))}
        </fieldset>
      );
    case 'scale':
      return (
        <Scale label={item.question} low={item.low} high={item.high} value={value ?? null} onPick={change} />
      );
    case 'choices': {
      const chosen = Array.isArray(value) ? value : [];
      return (
        <fieldset className="options">
          <legend className="soft">Choose all that apply.</legend>
          {item.options.map(({ id, label }) => (
            <Tick
              key={id}
              label={label}
              checked={chosen.includes(id)}
              onTick={(on) => change(on ? [...chosen, id] : chosen.filter((other) => other !== id))}
            />
          ))}
        </fieldset>
      );
    }
    case 'number':
      return <NumberField item={item} value={value} change={change} />;
    case 'text':
      return (
        <div className="field">
          <textarea
            rows={4}
            maxLength={2000}
            required={!item.optional}
            aria-label={item.question}
            value={String(value ?? '')}
            onChange={({ target }) => change(target.value || undefined)}
          />
        </div>
      );
  }
}
