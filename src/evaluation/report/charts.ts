import * as Plot from '@observablehq/plot';
import { html, raw } from 'hono/html';
import { parseHTML } from 'linkedom/worker';
import { deriveSeed } from '../../core/random.ts';
import type { Html } from './elements.ts';

export interface Stroke {
  name: string;
  colour: string;
  dash?: string;
}

export interface Line extends Stroke {
  points: [x: number, y: number][];
}

export interface Chart {
  title: string;
  note: string;
  x: Plot.ScaleOptions;
  y: Plot.ScaleOptions;
  lines?: Line[];
  dots?: Line[];
  /** A faint line for what chance, or perfection, would look like. */
  guide?: Line['points'];
}

const DASHES = ['6 3', '2 3', '8 3 2 3'];
const COLOURS = 7;

/** Models get colours; baselines are grey and differ by their dashes. */
export function strokesFor(models: readonly string[], baselines: readonly string[]): Stroke[] {
  return [
    ...models.map((name, index) => ({ name, colour: `var(--s${index % COLOURS})` })),
    ...baselines.map((name, index) => ({
      name,
      colour: 'var(--baseline)',
      dash: DASHES[index % DASHES.length],
    })),
  ];
}

export function legend(strokes: readonly Stroke[]): Html {
  const key = ({ name, colour, dash }: Stroke): Html =>
    html`<li><svg width="28" height="6" aria-hidden="true"><path d="M0 3H28" stroke="${colour}" stroke-width="2.5" stroke-dasharray="${dash ?? 'none'}"/></svg>${name}</li>`;
  return html`<ul class="legend">${strokes.map(key)}</ul>`;
}

/** Plot numbers its clip paths through the life of the process, which would make a second report differ from the first. */
function withOwnIds(svg: string): string {
  const numbered = /plot-clip-\d+/g;
  return svg.replace(numbered, `clip-${deriveSeed(0, svg.replace(numbered, ''))}`);
}

export function chart({ title, note, x, y, lines = [], dots = [], guide = [] }: Chart): Html {
  const svg = Plot.plot({
    document: parseHTML('<html></html>').document as unknown as Document,
    width: 460,
    height: 330,
    marginTop: 30,
    marginBottom: 44,
    marginLeft: 46,
    style: { fontSize: '13px' },
    x: { grid: true, ticks: 5, labelArrow: 'none', ...x },
    y: { grid: true, ticks: 5, labelArrow: 'none', ...y },
    marks: [
      Plot.line(guide, { strokeOpacity: 0.25, strokeWidth: 1 }),
      // Drawn last to first, so that the leading model lies on top.
      ...lines.toReversed().map(({ points, colour, dash }) =>
        Plot.line(points, {
          stroke: colour,
          strokeDasharray: dash,
          strokeWidth: dash ? 1.4 : 2,
          clip: true,
        }),
      ),
      ...dots.toReversed().map(({ points, colour }) => Plot.dot(points, { fill: colour, r: 3.5 })),
    ],
  });
  for (const labelled of Array.from(svg.querySelectorAll('[aria-label]')))
    labelled.removeAttribute('aria-label');
  svg.setAttribute('role', 'img');
  svg.setAttribute('aria-label', `${title}. ${note}`);
  return html`<figure><figcaption>${title}<span>${note}</span></figcaption>${raw(withOwnIds(svg.outerHTML))}</figure>`;
}

export function charts(figures: readonly Html[]): Html {
  return html`<div class="plots">${figures}</div>`;
}
