import { type ReactNode, useEffect, useRef } from 'react';

interface Props {
  title: string;
  /** A line above the title. */
  kicker?: string;
  children?: ReactNode;
  /** They sit at the bottom, within reach of a thumb. */
  actions?: ReactNode;
}

export function Screen({ title, kicker, children, actions }: Props): ReactNode {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    if (!title) return;
    scrollTo(0, 0);
    heading.current?.focus({ preventScroll: true });
  }, [title]);
  return (
    <div className="screen">
      <div>
        {kicker && <p className="soft">{kicker}</p>}
        <h1 ref={heading} tabIndex={-1}>
          {title}
        </h1>
      </div>
      {children}
      {actions && <div className="actions">{actions}</div>}
    </div>
  );
}
