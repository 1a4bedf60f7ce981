import { type Rows, range } from '../../core/numbers.ts';
import { byText } from '../../core/text.ts';

export interface Posts {
  ids: string[];
  thread: number[];
  threads: string[];
  time: number[];
  hasParent: boolean[];
}

/** Where each post stands. All but `order` have an entry for each post. */
export interface Threads {
  /** Thread by thread and then by time, whatever the order of the file. */
  order: Rows;
  place: Int32Array;
  /** A post's neighbours are `order[from]` up to `order[to]`, without the post itself. */
  from: Int32Array;
  to: Int32Array;
  opens: Uint8Array;
}

/** A post's neighbours are the earlier posts of its thread or, if `retrospective`, all the others. */
export function arrange({ ids, thread, threads, time, hasParent }: Posts, retrospective: boolean): Threads {
  const count = ids.length;
  const names = (row: number): number => Number(ids[row] === threads[thread[row]]);
  const rank = new Int32Array(threads.length);
  range(threads.length)
    .sort((a, b) => byText(threads[a], threads[b]))
    .forEach((number, place) => {
      rank[number] = place;
    });
  const order = Int32Array.from(
    Array.from(range(count)).sort(
      (a, b) =>
        rank[thread[a]] - rank[thread[b]] ||
        time[a] - time[b] ||
        names(b) - names(a) ||
        Number(hasParent[a]) - Number(hasParent[b]) ||
        byText(ids[a], ids[b]),
    ),
  );
  const [place, from, to] = [0, 1, 2].map(() => new Int32Array(count));
  const opens = new Uint8Array(count);
  for (let start = 0, end = 0; start < count; start = end) {
    while (end < count && thread[order[end]] === thread[order[start]]) end++;
    for (let at = start, earlier = start; at < end; at++) {
      const row = order[at];
      opens[row] = names(row) | Number(at === start && !hasParent[row]);
      // Of posts with one time, only the opening one is known to have come first.
      if (at > start && (time[row] > time[order[at - 1]] || opens[order[at - 1]])) earlier = at;
      place[row] = at;
      from[row] = start;
      to[row] = retrospective ? end : earlier;
    }
  }
  return { order, place, from, to, opens };
}
