import { type ComponentProps, type ReactNode, useId, useState } from 'react';
import { href } from './route.ts';
import { TaskButton } from './task.tsx';

type Look = { look?: 'primary' | 'quiet' };

export function Button({ look, ...rest }: Look & ComponentProps<'button'>): ReactNode {
  return <button type="button" className={`button ${look ?? ''}`} {...rest} />;
}

export function Link({
  to,
  id,
  look,
  children,
}: Look & { to: string; id?: string; children: ReactNode }): ReactNode {
  return (
    <a className={`button ${look ?? ''}`} href={href(to, id)}>
      {children}
    </a>
  );
}

type FieldProps = { label: string; hint?: string; onValue(value: string): void } & ComponentProps<'input'>;

export function Field({ label, hint, onValue, ...rest }: FieldProps): ReactNode {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <input
        id={id}
        required
        aria-describedby={hint && `${id}hint`}
        onChange={({ target }) => onValue(target.value)}
        {...rest}
      />
      {hint && (
        <p className="soft" id={`${id}hint`}>
          {hint}
        </p>
      )}
    </div>
  );
}

type TickProps = { label: string; hint?: string; onTick(ticked: boolean): void } & ComponentProps<'input'>;

/** A checkbox, or with `type` a radio button, whose whole card can be tapped. */
export function Tick({ label, hint, onTick, ...rest }: TickProps): ReactNode {
  return (
    <label className="tick">
      <input type="checkbox" onChange={({ target }) => onTick(target.checked)} {...rest} />
      <span>
        {label}
        {hint && <span className="soft">{hint}</span>}
      </span>
    </label>
  );
}

export function CopyButton({ text, children }: { text: string; children: ReactNode }): ReactNode {
  const [copied, setCopied] = useState<string>();
  return (
    <TaskButton work={async () => navigator.clipboard.writeText(text).then(() => setCopied(text))}>
      <span aria-live="polite">{copied === text ? 'Copied' : children}</span>
    </TaskButton>
  );
}

interface ScaleProps {
  label: string;
  low: string;
  high: string;
  value?: unknown;
  disabled?: boolean;
  onPick(level: number): void;
}

export function Scale({ label, low, high, value, disabled, onPick }: ScaleProps): ReactNode {
  const ends: Record<number, string> = { 1: `1, ${low}`, 5: `5, ${high}` };
  return (
    <fieldset className="scale" aria-label={label} disabled={disabled}>
      <div className="row">
        {[1, 2, 3, 4, 5].map((level) => (
          <Button
            key={level}
            aria-label={ends[level]}
            aria-pressed={value === undefined ? undefined : value === level}
            onClick={() => onPick(level)}
          >
            {level}
          </Button>
        ))}
      </div>
      <div className="row soft" aria-hidden>
        <span>{low}</span>
        <span>{high}</span>
      </div>
    </fieldset>
  );
}
