import { type MouseEvent, type ReactNode, useLayoutEffect, useRef } from 'react';
import type { DayCounts } from '../../../../server/monitoring/progress.ts';
import { LEVEL_COLOURS } from './layers.ts';

export interface Strip {
  participant: string;
  days: DayCounts;
  /** For each of their days. */
  levels: (number | undefined)[];
  /** The column of their first day, which may be left of the map. */
  offset: number;
}

/** Where the pointer is in the element, from 0 up to 1. */
function shareAt({ clientX, clientY, currentTarget }: MouseEvent): { x: number; y: number } {
  const { left, top, width, height } = currentTarget.getBoundingClientRect();
  return { x: (clientX - left) / width, y: (clientY - top) / height };
}

interface DayStripProps {
  strip: Strip;
  columns: number;
  alt: string;
  /** Gets the index of the day under the pointer. */
  onPoint(index: number): void;
}

export function DayStrip({ strip: { levels, offset }, columns, alt, onPoint }: DayStripProps): ReactNode {
  const pathOf = (level: number): string =>
    levels.map((own, index) => (own === level ? `M${offset + index} 0h.9v1h-.9z` : '')).join('');
  return (
    <svg
      role="img"
      aria-label={alt}
      viewBox={`0 0 ${columns} 1`}
      preserveAspectRatio="none"
      onPointerMove={(event) => onPoint(Math.floor(shareAt(event).x * columns) - offset)}
    >
      {LEVEL_COLOURS.map((colour, level) => (
        <path key={colour} d={pathOf(level)} fill={colour} />
      ))}
    </svg>
  );
}

interface EveryoneProps {
  strips: Strip[];
  columns: number;
  /** The rows that are listed below it. */
  from: number;
  count: number;
  onChoose(row: number): void;
}

const HEIGHT = 200;
const CELL = 8;

/** Every row at once, too thin to read but not to see a pattern in. The pager does by keyboard what a click does. */
export function Everyone({ strips, columns, from, count, onChoose }: EveryoneProps): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const tall = Math.ceil(HEIGHT / strips.length);
  useLayoutEffect(() => {
    const context = canvas.current?.getContext('2d');
    if (!context) return;
    context.reset();
    for (const [level, colour] of LEVEL_COLOURS.entries()) {
      context.fillStyle = colour;
      for (const [row, { levels, offset }] of strips.entries())
        for (const [index, own] of levels.entries())
          if (own === level) context.fillRect(CELL * (offset + index), row * tall, CELL, tall);
    }
  }, [strips, tall]);
  const share = (rows: number): string => `${(100 * rows) / strips.length}%`;
  return (
    <div
      className="everyone"
      aria-hidden
      onClick={(event) => onChoose(Math.floor(shareAt(event).y * strips.length))}
    >
      <canvas ref={canvas} width={CELL * columns} height={strips.length * tall} />
      <span style={{ top: share(from), height: share(count) }} />
    </div>
  );
}
