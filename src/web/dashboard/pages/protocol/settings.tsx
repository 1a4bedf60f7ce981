import { type ReactNode, useState } from 'react';
import { Card, Field, Notice } from '../../kit.ts';
import type { Draft } from './draft.ts';
import { mainSettings, type Setting } from './main-settings.ts';
import { contentOf, valueIn, withValue } from './yaml.ts';

interface InputProps {
  setting: Setting;
  initial: unknown;
  error: string | undefined;
  staff: string[];
  onChange(value: unknown): void;
}

/** What is not a number is kept as typed, for the check to name. */
function numberFrom(typed: string): number | string {
  return typed.trim() && Number.isFinite(Number(typed)) ? Number(typed) : typed;
}

function StaffInput({ setting, initial, error, staff, onChange }: InputProps): ReactNode {
  const named = [initial].flat().map(String);
  const [chosen, setChosen] = useState(named);
  function choose(names: string[]): void {
    setChosen(names);
    onChange(names);
  }
  return (
    <fieldset className="stack">
      <legend>{setting.label}</legend>
      {[...new Set([...staff, ...named])].map((name) => (
        <Field
          key={name}
          label={name}
          hint={!staff.includes(name) && <span className="fault">Nobody of this name has a role here.</span>}
        >
          <input
            type="checkbox"
            checked={chosen.includes(name)}
            onChange={({ target }) =>
              choose(target.checked ? [...chosen, name] : chosen.filter((own) => own !== name))
            }
          />
        </Field>
      ))}
      {error && <small className="fault">{error}</small>}
    </fieldset>
  );
}

function Input(props: InputProps): ReactNode {
  const {
    setting: { kind, label, hint },
    initial,
    error,
    onChange,
  } = props;
  if (kind === 'staff') return <StaffInput {...props} />;
  const read = (typed: string): unknown =>
    kind === 'number'
      ? numberFrom(typed)
      : kind === 'numbers'
        ? typed
            .split(/[\s,]+/)
            .filter(Boolean)
            .map(numberFrom)
        : typed;
  const typing = {
    defaultValue: [initial].flat().join(', '),
    onChange: ({ target }: { target: { value: string } }) => onChange(read(target.value)),
  };
  return (
    <div className={kind}>
      <Field label={label} hint={hint} error={error}>
        {kind === 'tick' ? (
          <input
            type="checkbox"
            defaultChecked={initial === true}
            onChange={({ target }) => onChange(target.checked)}
          />
        ) : kind === 'essay' || kind === 'paragraph' ? (
          <textarea rows={kind === 'essay' ? 12 : 2} {...typing} />
        ) : (
          <input inputMode={kind === 'number' ? 'decimal' : undefined} {...typing} />
        )}
      </Field>
    </div>
  );
}

export function Settings({
  draft,
  staff,
  disabled,
}: {
  draft: Draft;
  staff: string[];
  disabled: boolean;
}): ReactNode {
  // The fields keep what is typed, so they need the text only as it was when they appeared.
  const [content] = useState(() => contentOf(draft.text));
  const [isStuck, setStuck] = useState(false);
  if (!content || isStuck)
    return (
      <Notice tone="caution">The protocol, as it is now written, can only be changed under Full text.</Notice>
    );

  function inputFor(setting: Setting): ReactNode {
    const key = setting.path.join('.');
    const [faultyKey, ...problem] = draft.checked.fault?.problem.split(': ') ?? [];
    function change(value: unknown): void {
      try {
        draft.edit(withValue(draft.text, setting.path, value));
      } catch {
        // The path runs through an alias, or through something that is no longer a list or a map.
        setStuck(true);
      }
    }
    return (
      <Input
        key={key}
        setting={setting}
        initial={valueIn(content, setting.path) ?? valueIn(draft.lastValid, setting.path)}
        error={`${faultyKey}.`.startsWith(`${key}.`) ? problem.join(': ') : undefined}
        staff={staff}
        onChange={change}
      />
    );
  }
  return mainSettings(draft.lastValid).map(({ title, note, isFolded, settings }) => {
    const key = settings[0].path.join('.');
    const fields = (
      <fieldset key={key} className="settings" disabled={disabled}>
        {settings.map(inputFor)}
      </fieldset>
    );
    return isFolded ? (
      <details key={key} className="folded">
        <summary>{title}</summary>
        {fields}
      </details>
    ) : (
      <Card key={key} title={title} note={note}>
        {fields}
      </Card>
    );
  });
}
