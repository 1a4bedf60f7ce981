/** The code in what was typed or pasted, which may be a whole link. */
export function codeIn(text: string): string {
  return text
    .replace(/^.*#\w+=/s, '')
    .replace(/[^a-z\d]/gi, '')
    .toUpperCase();
}

export function inGroups(code: string): string {
  return code.replace(/(.{4})(?=.)/g, '$1-');
}

export function recoveryLink(code: string): string {
  return `${location.origin}/app/#recover=${code}`;
}
