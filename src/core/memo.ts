/** Keeps the results for up to `most` texts, and then starts over. Callers share a result, so none may change it. */
export function memoised<Result>(make: (text: string) => Result, most: number): (text: string) => Result {
  const known = new Map<string, Result>();
  return (text) => {
    if (!known.has(text)) {
      if (known.size >= most) known.clear();
      known.set(text, make(text));
    }
    return known.get(text) as Result;
  };
}
