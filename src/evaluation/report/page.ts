import { html, raw } from 'hono/html';
import { flagFor } from '../../core/options.ts';
import type { Verdict } from '../verdict.ts';
import { command, folded, type Html, paragraph, section, table } from './elements.ts';
import { STYLE } from './style.ts';

export interface Page {
  title: string;
  /** What was evaluated and how, in one line. */
  kicker: string;
  /** Things that a reader must know before any figure. */
  notices: string[];
  /** A `finding` is clear, but neither good nor bad in itself. */
  verdict: Omit<Verdict, 'outcome'> & { outcome: Verdict['outcome'] | 'finding' };
  keyFigures: [label: string, value: string][];
  sections: (Html | undefined)[];
}

export const SIMULATED_NOTICE =
  'Simulated data. These figures test the software and say nothing about real people.';

interface Run {
  settings: object;
  command: string;
  unlit: string;
  runtime: string | undefined;
}

export function methodSection(method: [string, string][], run: Run): Html {
  const settings = Object.entries(run.settings).flatMap(([name, value]) =>
    value === undefined ? [] : [[flagFor(name), String(value)]],
  );
  return section(
    'Method and settings',
    table('Method', ['Step', 'What was done'], method, 'prose'),
    paragraph(
      `This repeats the run, with Unlit ${run.unlit}${run.runtime ? ` on the ${run.runtime} runtime` : ''}:`,
    ),
    command(run.command),
    folded('Every setting', table('Settings', ['Option', 'Value'], settings, 'prose')),
  );
}

/** One self-contained page: no scripts, and a policy that forbids every request. */
export function renderPage({ title, kicker, notices, verdict, keyFigures, sections }: Page): string {
  return String(html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<title>${title}</title>
<style>${raw(STYLE)}</style>
</head>
<body><main>
<p class="kicker"><strong>${title}</strong> · ${kicker}</p>
${notices.map((notice) => html`<p class="notice">${notice}</p>`)}
<div class="verdict ${verdict.outcome}">
<h1>${verdict.headline}</h1>
<p>${verdict.detail}</p>
<dl class="figures-row">${keyFigures.map(([label, value]) => html`<div><dt>${label}</dt><dd>${value}</dd></div>`)}</dl>
</div>
${sections}
</main></body>
</html>
`);
}
