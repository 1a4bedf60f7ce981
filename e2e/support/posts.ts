export function post(id, thread, author, hour, text, status) {
  const time = new Date(Date.UTC(2025, 0, 1, hour)).toISOString();
  return { id, thread, parent: id === thread ? null : thread, author, time, text, status };
}

export function jsonLines(records) {
  return records.map((record) => `${JSON.stringify(record)}\n`).join('');
}

export function parseJsonLines(text) {
  return text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}
