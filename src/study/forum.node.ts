import { crc32 } from 'node:zlib';
import { quote, UnlitError } from '../core/errors.ts';
import type { RunHooks } from '../core/progress.ts';
import { STATUSES } from '../core/records.ts';
import { counted } from '../core/text.ts';
import { columnName, isMissing, parseYesNo } from './cells.ts';
import { listed } from './columns.ts';
import { emptyForum, type Forum, isDeleted, NOBODY, UNLABELLED } from './forum.ts';
import { LOST_ZEROS, plainId, withoutZeros } from './ids.ts';
import { emptyTally, type TableTally, widen } from './records.node.ts';
import type { Row } from './row.ts';
import type { Study } from './study.node.ts';
import type { Table } from './table.node.ts';

export interface ForumOptions extends RunHooks {
  /** A yes-or-no column to take labels from, in place of `status`. */
  label?: string;
  /** Gets each post in turn. Text is not kept, as it would fill the memory. */
  onText?: (title: string, text: string, parent: string) => void;
}

/** What R, databases and spreadsheets write in place of a text, and nobody writes as one. */
const NO_TEXT = ['NA', 'N/A', 'NULL', '#N/A', '#NULL!'];

/** None, NaN and the like may be a name or a reply, unless the table also has them for a parent or a status. */
export function wordsForNothing({ source, columns, sample }: Table): Set<string> {
  const cells = ['parent', 'status'].flatMap((name) =>
    sample.map((own) => own[columns.get(name) ?? -1]?.trim() ?? ''),
  );
  return new Set([...(source.hasNulls ? [] : NO_TEXT), ...cells.filter(isMissing)]);
}

function idIn(row: Row, column: string): string {
  const text = row.optional(column);
  return isDeleted(text) ? '' : plainId(text);
}

/** Numbers names as they come, and lists them in `names`. */
export function numbering(names: string[]): Map<string, number> & { of(name: string): number } {
  const numbers = new Map<string, number>();
  const of = (name: string): number => {
    const known = numbers.get(name);
    if (known === undefined) numbers.set(name, names.push(name) - 1);
    return known ?? names.length - 1;
  };
  return Object.assign(numbers, { of });
}

function labelOf(row: Row, column: string | undefined): number {
  if (column) return row.has(column) ? 1 - parseYesNo(row.text(column), column) : UNLABELLED;
  return row.has('status') ? STATUSES.indexOf(row.choice('status', STATUSES)) : UNLABELLED;
}

/** Only intervals matter in a forum, so with no zone for the study a bare time is read as UTC. */
function instantIn({ roster }: Study, row: Row, column: string, tally: TableTally): number {
  const { wall, offset } = row.time(column);
  const instant = offset === undefined ? (roster.fallback?.instant(wall) ?? wall) : wall - offset;
  widen(tally, instant);
  return instant;
}

async function readPosts(study: Study, forum: Forum, options: ForumOptions): Promise<Map<string, number>> {
  const table = await study.table('posts');
  const label = options.label && columnName(options.label);
  if (label && !table.columns.has(label)) {
    const remedy = `Give --label one of ${listed(table.source.header)}.`;
    throw new UnlitError('bad-input', `There is no column ${quote(label)}.`, remedy, { file: table.file });
  }
  const [threads, authors] = [numbering(forum.threads), numbering(forum.authors)];
  const seen = new Map<string, [row: number, checksum: number]>();
  const repeats: string[] = [];
  const tally = emptyTally();
  const nothing = wordsForNothing(table);
  const present = (text: string): string => (nothing.has(text) || isDeleted(text) ? '' : text);
  await table.each((row) => {
    const [id, parent] = [plainId(row.required('id')), idIn(row, 'parent')];
    const [name, title, text] = ['author', 'title', 'text'].map((column) => present(row.text(column)));
    const author = plainId(name);
    const thread = idIn(row, 'thread') || (parent ? row.required('thread') : id);
    const [time, value] = [instantIn(study, row, 'time', tally), labelOf(row, label)];
    const checksum = crc32(text, crc32(`${thread}\n${parent}\n${author}\n${time}\n${value}\n${title}`)) | 0;
    const earlier = seen.get(id);
    if (earlier) {
      const duplicate = `${quote(id)} is a duplicate of the id in row ${earlier[0]}`;
      if (earlier[1] !== checksum)
        throw new UnlitError('bad-input', `${duplicate}.`, 'Give each post an id of its own.');
      repeats.push(`row ${row.number}: ${duplicate}`);
      return;
    }
    seen.set(id, [row.number, checksum]);
    forum.ids.push(id);
    forum.thread.push(threads.of(thread));
    forum.author.push(author ? authors.of(author) : NOBODY);
    forum.time.push(time);
    forum.hasParent.push(parent !== '' && parent !== id);
    forum.label.push(value);
    options.onText?.(title, text, parent);
  });
  study.tallies.posts = { ...tally, rows: forum.ids.length };
  for (const name of forum.authors.filter(isMissing))
    options.onNote?.(
      `${quote(name)} in ${table.name} is read as an author’s name. If it stands for nobody, leave those cells empty.`,
    );
  if (repeats.length > 0) {
    const leftOut = `${counted(repeats.length, 'repeated post')} left out`;
    study.remark(`${table.name}, ${repeats[0]}, and says the same (${leftOut}).`);
  }
  return authors;
}

/** Two members may have such names, so this is no error. */
function noteLostZeros(
  { name }: Table,
  strangers: Set<string>,
  unmatched: string[],
  { onNote }: RunHooks,
): void {
  const padded = new Map(unmatched.map((author) => [withoutZeros(author), author]));
  const stranger = [...strangers].find((author) => padded.has(withoutZeros(author)));
  if (stranger)
    onNote?.(
      `${name} has the author ${quote(stranger)} and the posts have ${quote(padded.get(withoutZeros(stranger)) ?? '')}, ${LOST_ZEROS}. They are taken as two people.`,
    );
}

/** Reads and checks whichever of `posts`, `authors` and `visits` the study has; with `onText`, it needs `posts`. */
export async function readForum(study: Study, options: ForumOptions): Promise<Forum> {
  const forum = emptyForum();
  const { tables } = study.files;
  const authors = tables.posts || options.onText ? await readPosts(study, forum, options) : undefined;
  const readTimes = async (name: 'authors' | 'visits', column: string): Promise<(number[] | undefined)[]> => {
    if (!tables[name]) return [];
    const tally = emptyTally();
    const times = forum.authors.map((): number[] => []);
    const table = await study.table(name);
    const strangers = new Set<string>();
    tally.rows = await table.each((row) => {
      const author = plainId(row.text('author'));
      if (!authors?.has(author)) strangers.add(author);
      if (name === 'authors' && !row.has(column)) return;
      const time = instantIn(study, row, column, name === 'authors' ? emptyTally() : tally);
      times[authors?.get(author) ?? NOBODY]?.push(time);
    });
    noteLostZeros(
      table,
      strangers,
      forum.authors.filter((_, who) => times[who].length === 0),
      options,
    );
    study.tallies[name] = tally;
    return times.map((own) => [...new Set(own)].sort((a, b) => a - b));
  };
  forum.joined = (await readTimes('authors', 'joined')).map((times) => times?.[0]);
  forum.visits = await readTimes('visits', 'time');
  return forum;
}
