// Made when first needed, as the first use of Intl takes longer than all the rest of `--help`.
let wholeNumbers: Intl.NumberFormat | undefined;
let lists: Intl.ListFormat | undefined;
let choices: Intl.ListFormat | undefined;

export function whole(value: number): string {
  wholeNumbers ??= new Intl.NumberFormat('en-GB', { maximumFractionDigits: 0 });
  return wholeNumbers.format(value);
}

export function counted(count: number, singular: string, plural = `${singular}s`): string {
  return `${whole(count)} ${count === 1 ? singular : plural}`;
}

export function countedPeople(count: number): string {
  return counted(count, 'person', 'people');
}

export function fixed(value: number, digits = 3): string {
  return Number.isFinite(value) ? value.toFixed(digits).replace(/^-(?=[0.]*$)/, '') : '–';
}

export function signed(value: number): string {
  const text = fixed(value);
  return /^\d/.test(text) ? `+${text}` : text.replace('-', '−');
}

export function percent(share: number): string {
  return Number.isFinite(share) ? `${fixed(100 * share, share > 0 && share < 0.1 ? 1 : 0)}%` : '–';
}

export function allOf(items: readonly string[]): string {
  lists ??= new Intl.ListFormat('en-GB');
  return lists.format(items);
}

export function anyOf(items: readonly string[]): string {
  choices ??= new Intl.ListFormat('en-GB', { type: 'disjunction' });
  return choices.format(items);
}

/** An order that is the same in every locale. */
export function byText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

export function capitalise(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Keeps control characters in a user's text from steering the terminal. */
export function quoteIfOdd(text: string): string {
  return /\p{Cc}/u.test(text) ? JSON.stringify(text) : text;
}

/** `after_quit` as "After quit". */
export function inWords(id: string): string {
  return capitalise(id.replace(/[_-]/g, ' '));
}
