/** Keeps the results for up to `most` keys, and then starts over. Callers share a result, so none may change it. */
export function memoised<Result, Key = string>(
  make: (key: Key) => Result,
  most = Number.POSITIVE_INFINITY,
): (key: Key) => Result {
  const known = new Map<Key, Result>();
  return (key) => {
    if (!known.has(key)) {
      if (known.size >= most) known.clear();
      known.set(key, make(key));
    }
    return known.get(key) as Result;
  };
}
