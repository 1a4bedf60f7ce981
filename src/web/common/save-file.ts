export function saveFile(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  // Safari reads the address only after the person has confirmed.
  setTimeout(() => URL.revokeObjectURL(href), 120_000);
}
