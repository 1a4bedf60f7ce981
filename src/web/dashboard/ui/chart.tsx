import { type PlotOptions, plot } from '@observablehq/plot';
import { type ReactNode, useLayoutEffect, useRef, useState } from 'react';

/** They follow the theme, and any mark or scale range takes them. */
export const SERIES = [1, 2, 3, 4, 5, 6].map((number) => `var(--series-${number})`);
export const COLOURS = {
  accent: 'var(--accent)',
  info: 'var(--info)',
  caution: 'var(--caution)',
  danger: 'var(--danger)',
  soft: 'var(--soft)',
  rule: 'var(--rule)',
  card: 'var(--card)',
};

interface ChartProps {
  /** What the chart shows, with its main figures, for someone who cannot see it. */
  alt: string;
  /** Plot's options at this width in pixels. It is drawn again whenever this is another function. */
  options(width: number): PlotOptions;
  legend?: readonly { label: string; colour: string }[];
  /** The same figures as a table, behind "Show the numbers". */
  table?: ReactNode;
}

export function Chart({ alt, options, legend, table }: ChartProps): ReactNode {
  const holder = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => setWidth(Math.floor(contentRect.width)));
    observer.observe(holder.current as Element);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    if (width === 0) return;
    const drawn = plot({ width, height: 240, ...options(width), className: 'plot' });
    // The content security policy forbids Plot's own style sheet, so chart.css stands in for it.
    for (const sheet of Array.from(drawn.querySelectorAll('style'))) sheet.remove();
    for (const part of Array.from(drawn.querySelectorAll('[aria-label]'))) part.removeAttribute('aria-label');
    holder.current?.replaceChildren(drawn);
  }, [options, width]);
  return (
    <div className="chart">
      {legend && <Legend items={legend} />}
      <div ref={holder} role="img" aria-label={alt} />
      {table && (
        <details>
          <summary>Show the numbers</summary>
          {table}
        </details>
      )}
    </div>
  );
}

export function Legend({ items }: { items: NonNullable<ChartProps['legend']> }): ReactNode {
  return (
    <ul className="legend">
      {items.map(({ label, colour }) => (
        <li key={label}>
          <span style={{ background: colour }} />
          {label}
        </li>
      ))}
    </ul>
  );
}
