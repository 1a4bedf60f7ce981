import { type ReactNode, useEffect, useId } from 'react';

export type Tone = 'neutral' | 'good' | 'info' | 'caution' | 'danger';

interface HeaderProps {
  title: string;
  /** One sentence on what the page is for. */
  lead?: ReactNode;
  actions?: ReactNode;
  back?: { href: string; label: string };
}

/** Every page starts with one. */
export function PageHeader({ title, lead, actions, back }: HeaderProps): ReactNode {
  useEffect(() => {
    document.title = `${title} · Unlit`;
  }, [title]);
  return (
    <div className="page-header">
      <div>
        {back && (
          <a className="back" href={back.href}>
            <span aria-hidden>← </span>
            {back.label}
          </a>
        )}
        <h1>{title}</h1>
        {lead && <p className="soft">{lead}</p>}
      </div>
      {actions && <div className="row">{actions}</div>}
    </div>
  );
}

interface CardProps {
  title?: string;
  note?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

export function Card({ title, note, actions, children }: CardProps): ReactNode {
  return (
    <section className="card">
      {title && (
        <div className="card-header">
          <div>
            <h2>{title}</h2>
            {note && <p className="soft">{note}</p>}
          </div>
          {actions && <div className="row">{actions}</div>}
        </div>
      )}
      {children}
    </section>
  );
}

/** Side by side where there is room. */
export function Columns({ children }: { children: ReactNode }): ReactNode {
  return <div className="columns">{children}</div>;
}

export function Stats({ children }: { children: ReactNode }): ReactNode {
  return <dl className="stats">{children}</dl>;
}

interface StatProps {
  label: string;
  value: ReactNode;
  note?: ReactNode;
  tone?: Tone;
}

/** Goes in `Stats`. */
export function Stat({ label, value, note, tone = 'neutral' }: StatProps): ReactNode {
  return (
    <div className={`stat ${tone}`}>
      <dt>{label}</dt>
      <dd>{value}</dd>
      {note && <dd className="soft">{note}</dd>}
    </div>
  );
}

export function Facts({ items }: { items: [label: string, value: ReactNode][] }): ReactNode {
  return (
    <dl className="facts">
      {items.map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Badge({ tone = 'neutral', children }: { tone?: Tone; children: ReactNode }): ReactNode {
  return <span className={`badge ${tone}`}>{children}</span>;
}

export function Notice({ tone = 'info', children }: { tone?: Tone; children: ReactNode }): ReactNode {
  return (
    <div className={`notice ${tone}`} role={tone === 'danger' ? 'alert' : 'status'}>
      {children}
    </div>
  );
}

interface TabsProps<Id> {
  label: string;
  tabs: readonly { id: Id; label: ReactNode }[];
  value: Id;
  onChange(id: Id): void;
  /** The chosen tab's content. */
  children: ReactNode;
}

export function Tabs<Id extends string>({
  label,
  tabs,
  value,
  onChange,
  children,
}: TabsProps<Id>): ReactNode {
  const prefix = useId();
  function move(key: string, from: number): void {
    const to = { ArrowLeft: from - 1, ArrowRight: (from + 1) % tabs.length, Home: 0, End: -1 }[key];
    const tab = to === undefined ? undefined : tabs.at(to);
    if (!tab) return;
    onChange(tab.id);
    document.getElementById(prefix + tab.id)?.focus();
  }
  return (
    <>
      <div className="tabs" role="tablist" aria-label={label}>
        {tabs.map((tab, index) => (
          <button
            key={tab.id}
            id={prefix + tab.id}
            type="button"
            role="tab"
            aria-selected={tab.id === value}
            tabIndex={tab.id === value ? 0 : -1}
            onClick={() => onChange(tab.id)}
            onKeyDown={({ key }) => move(key, index)}
          >
            {tab.label}
          </button>
        ))}
      </div>
      <div className="stack roomy" role="tabpanel" aria-labelledby={prefix + value}>
        {children}
      </div>
    </>
  );
}
