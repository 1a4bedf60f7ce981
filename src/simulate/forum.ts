import { inPieces } from '../core/csv.ts';
import { Random } from '../core/random.ts';
import type { Status } from '../core/records.ts';
import { counted } from '../core/text.ts';
import { DAY, HOUR, isoTime, SECOND } from '../core/time.ts';
import type { Simulation } from './options.ts';
import { PHRASES } from './phrases.ts';

const OPENED = Date.UTC(2025, 0, 6);
const FORUM_DAYS = 180;
const RECENT_THREADS = 12;
const SHARES = { opens: 0.25, labelled: 0.7, deleted: 0.02 };

interface Member {
  name: string;
  joined: number;
  /** They quit at the first, relapse at the second, quit again at the third, and so on. */
  turns: number[];
  visits: number[];
}

interface Post {
  id: string;
  thread: string;
  parent: string | null;
  shows: Status;
}

function simulateMember(index: number, seed: number): Member {
  const random = new Random(seed, 'member', index);
  const later = (time: number, days: number): number =>
    time + Math.round((random.exponential() * days * DAY) / SECOND) * SECOND;
  const joined = OPENED + random.below((FORUM_DAYS / 2) * 24) * HOUR;
  const leaves = Math.min(later(joined + 20 * DAY, 80), OPENED + FORUM_DAYS * DAY);
  const [turns, visits]: number[][] = [[], []];
  for (let time = later(joined, 14); time < leaves; time = later(time, turns.length % 2 === 1 ? 50 : 16))
    turns.push(time);
  for (let time = joined; time < leaves; time = later(time, 2)) visits.push(time);
  return { name: `member${String(index + 1).padStart(3, '0')}`, joined, turns, visits };
}

function lengthInWords(days: number): string {
  if (days < 1) return counted(Math.ceil(days * 24), 'hour');
  return days < 21
    ? counted(Math.floor(days), 'day')
    : days < 70
      ? counted(Math.floor(days / 7), 'week')
      : counted(Math.floor(days / 30), 'month');
}

/** A sentence that shows the author's state, or with `strength` 0 one that anybody might write. */
function confession({ turns }: Member, time: number, strength: number, random: Random): [Status, string] {
  const passed = turns.filter((turn) => turn <= time);
  const isQuit = passed.length % 2 === 1;
  const clear = isQuit
    ? random.chance(0.7)
      ? PHRASES.counting
      : PHRASES.abstinent
    : passed.length > 0
      ? PHRASES.relapsed
      : PHRASES.preparing;
  const sentence = random.pick(random.chance(strength) ? clear : PHRASES.vague);
  return [
    isQuit ? 'quit' : 'smoking',
    sentence.replace('#', () => lengthInWords((time - passed[passed.length - 1]) / DAY)),
  ];
}

function* postLines(members: Member[], { seed, strength }: Simulation): Generator<string> {
  const random = new Random(seed, 'posts');
  const moments = members
    .flatMap((member) =>
      member.visits
        .filter(() => random.chance(0.35))
        .map((visit) => ({ member, time: visit + 300 * SECOND })),
    )
    .sort((a, b) => a.time - b.time);
  const threads: Post[][] = [];
  for (const [index, { member, time }] of moments.entries()) {
    const id = `post${index + 1}`;
    if (threads.length === 0 || random.chance(SHARES.opens)) threads.push([]);
    const thread =
      threads[threads.length - 1].length === 0
        ? threads[threads.length - 1]
        : random.pick(threads.slice(-RECENT_THREADS));
    const [opener] = thread;
    const [shows, own] = random.chance(opener ? 0.45 : 0.9)
      ? confession(member, time, strength, random)
      : (['unclear', ''] as const);
    const opening = random.pick(opener ? PHRASES.replies[opener.shows] : PHRASES.greeting);
    const topics = Array.from({ length: opener ? random.below(2) : 1 + random.below(2) }, () =>
      random.pick(PHRASES.topic),
    );
    const post = { id, thread: opener?.id ?? id, parent: opener ? random.pick(thread).id : null };
    thread.push({ ...post, shows });
    yield JSON.stringify({
      ...post,
      author: random.chance(SHARES.deleted) ? null : member.name,
      time: isoTime(time),
      text: [opening, own, ...new Set(topics)]
        .filter(Boolean)
        .join(' ')
        .replaceAll('%', () => String(2 + random.below(18))),
      status: random.chance(SHARES.labelled) ? shows : null,
    });
  }
}

/** The tables of a forum whose members are not the study's participants. */
export function simulatedForum(simulation: Simulation): Record<string, Iterable<string> | null> {
  const members = Array.from({ length: simulation.members }, (_, index) =>
    simulateMember(index, simulation.seed),
  );
  const table = (lines: Iterable<string>): Iterable<string> | null =>
    members.length > 0 ? inPieces(lines) : null;
  return {
    'posts.jsonl': table(postLines(members, simulation)),
    'authors.csv': table([
      'author,joined',
      ...members.map(({ name, joined }) => `${name},${isoTime(joined)}`),
    ]),
    'visits.csv': table([
      'author,time',
      ...members.flatMap(({ name, visits }) => visits.map((time) => `${name},${isoTime(time)}`)),
    ]),
  };
}
