import { type ReactNode, useState } from 'react';
import icon from '../../participant/public/icon.svg';
import { go, hrefTo } from '../data/address.ts';
import { useViewer } from '../data/context.ts';
import { Button, Field } from '../ui/controls.tsx';
import type { Page } from './pages.ts';

export interface Section {
  heading?: string;
  /** The address that its pages are under. */
  base: string[];
  pages: Page[];
}

export function Brand(): ReactNode {
  return (
    <span className="brand">
      <img src={icon} alt="" />
      Unlit
    </span>
  );
}

export function Sidebar({
  study,
  sections,
  current,
}: {
  study?: string;
  sections: Section[];
  current?: Page;
}): ReactNode {
  const { studies } = useViewer();
  const [isOpen, setOpen] = useState(false);
  return (
    <header className={isOpen ? 'sidebar open' : 'sidebar'}>
      <div className="row spread">
        <Brand />
        <Button small aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          Menu
        </Button>
      </div>
      <nav aria-label="Pages">
        {studies.length > 0 && (
          <Field label="Study">
            <select value={study} onChange={({ target }) => go(hrefTo('studies', target.value))}>
              {studies.map(({ id, title }) => (
                <option key={id} value={id}>
                  {studies.some((other) => other.title === title && other.id !== id)
                    ? `${id}: ${title}`
                    : title}
                </option>
              ))}
            </select>
          </Field>
        )}
        {sections
          .filter(({ pages }) => pages.length > 0)
          .map(({ heading = '', base, pages }) => (
            <div key={heading}>
              {heading && <p>{heading}</p>}
              {pages.map((page) => (
                <a
                  key={page.id}
                  href={hrefTo(...base, page.id)}
                  aria-current={page === current ? 'page' : undefined}
                  onClick={() => setOpen(false)}
                >
                  <svg viewBox="0 0 24 24" aria-hidden="true">
                    <path d={page.icon} />
                  </svg>
                  {page.label}
                </a>
              ))}
            </div>
          ))}
      </nav>
    </header>
  );
}
