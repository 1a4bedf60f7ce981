import { html } from 'hono/html';

/** Markup that is safe to place in a page. Any plain string put into `html` is escaped. */
export type Html = ReturnType<typeof html>;
export type Content = Html | string;

export function section(title: string, ...body: (Content | undefined)[]): Html {
  return html`<section><h2>${title}</h2>${body}</section>`;
}

export function paragraph(text: Content): Html {
  return html`<p>${text}</p>`;
}

/** The first cell of each row is its heading. `prose` cells wrap and align left. */
export function table(
  caption: string,
  header: readonly string[],
  rows: readonly Content[][],
  style: 'figures' | 'prose' = 'figures',
): Html {
  return html`<div class="table ${style}" role="group" aria-label="${caption}" tabindex="0"><table>
<caption>${caption}</caption>
<thead><tr>${header.map((name) => html`<th scope="col">${name}</th>`)}</tr></thead>
<tbody>${rows.map(([name, ...cells]) => html`<tr><th scope="row">${name}</th>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`)}</tbody>
</table></div>`;
}

export function estimate(
  value: number,
  [low, high]: readonly number[],
  format: (value: number) => string,
): Html {
  return html`${format(value)} <small>${format(low)} to ${format(high)}</small>`;
}

export function folded(summary: string, body: Content, open = false): Html {
  return html`<details ${open ? 'open' : ''}><summary>${summary}</summary>${body}</details>`;
}

export function command(text: string): Html {
  return html`<pre><code>${text}</code></pre>`;
}
