export interface Difference {
  key: string;
  before: string | undefined;
  after: string | undefined;
}

/** Things with ids go by them, so that adding one question does not show every later one as changed. */
function* leaves(value: unknown, key: string): Generator<[string, string]> {
  const isPlainList = Array.isArray(value) && value.every((own) => typeof own !== 'object');
  if (isPlainList || typeof value !== 'object' || value === null) {
    yield [key, isPlainList ? value.join(', ') : String(value)];
    return;
  }
  const hasIds = Array.isArray(value) && value.every((own) => own.id);
  if (hasIds) yield [key, value.map(({ id }) => id).join(', ')];
  for (const [name, part] of Object.entries(value))
    yield* leaves(part, [key, hasIds ? part.id : name].filter(Boolean).join('.'));
}

export function differences(before: object, after: object): Difference[] {
  const [old, now] = [before, after].map((own) => new Map(leaves(own, '')));
  return [...new Set([...now.keys(), ...old.keys()])]
    .map((key) => ({ key, before: old.get(key), after: now.get(key) }))
    .filter((own) => own.before !== own.after);
}
