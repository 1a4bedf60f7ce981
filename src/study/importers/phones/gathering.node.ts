import { join } from 'node:path';
import type { UnlitError } from '../../../core/errors.ts';
import type { MotionSource } from '../../../core/motion-units.ts';
import type { RunHooks } from '../../../core/progress.ts';
import type { EventKind, Sensor } from '../../../core/records.ts';
import { quoteIfOdd } from '../../../core/text.ts';
import type { Member } from '../archive/member.node.ts';
import type { RecordsSummary } from '../importer.ts';
import type { Phone, PhoneOptions } from './options.ts';
import type { Sink } from './plain-rows.node.ts';
import { Series, Sorter } from './sorter.node.ts';

export interface Conversion {
  source: MotionSource;
  /** How that is known, as a clause. */
  since: string;
  /** To be added to accelerations that lack it. */
  gravity?: Series;
}

/** A series, and what it means. */
export interface Stream {
  /** The person, as the export calls them. */
  id: string;
  /** As the platform calls it. */
  name: string;
  sensor: Sensor;
  file: string;
  series: Series;
  /** Asked once everything is read, with all of that id's streams. A text is why it is not used. */
  settle(stream: Stream, theirs: Stream[]): Conversion | string;
}

export interface Timed {
  id: string;
  time: number;
}

export interface Survey extends Timed {
  survey: string;
  /** By question. */
  answers: Map<string, string>;
}

export interface Platform {
  title: string;
  /** What its times count, such as "milliseconds". */
  ticks: string;
  /** What an export looks like, for someone who gave something else. */
  layout: string;
  readFolder(files: Member[]): Promise<void>;
}

export const ALREADY_THERE = 'merged as duplicate of what the study has';
const MOST_REMARKS = 40;

export function addTo(counts: Record<string, number>, what: string, count: number): void {
  if (count > 0) counts[what] = (counts[what] ?? 0) + count;
}

/** All that has been read from an export. */
export class Gathering {
  readonly options: PhoneOptions;
  readonly hooks: RunHooks;
  readonly scratch: string;
  readonly sorter: Sorter;
  readonly summary: RecordsSummary = { people: 0, read: {}, converted: [], remarks: {}, written: {} };
  readonly streams: Stream[] = [];
  readonly zones: (Timed & { zone: string })[] = [];
  readonly surveys: Survey[] = [];
  readonly events: (Timed & { event: EventKind; level: string })[] = [];
  /** The kinds of phone that the export lists for each id. */
  readonly phones = new Map<string, Set<Phone>>();
  /** The first thing that could not be read. */
  fault: UnlitError | undefined;
  readonly #noted = new Set<string>();

  constructor(scratch: string, options: PhoneOptions, hooks: RunHooks) {
    this.options = options;
    this.hooks = hooks;
    this.scratch = scratch;
    this.sorter = new Sorter(join(scratch, 'readings'));
  }

  tell(what: string, count = 1): void {
    addTo(this.summary.remarks, what, count);
  }

  /** Only the first note on each `topic` is passed on. */
  note(text: string, topic = text): void {
    if (this.#noted.size < this.#noted.add(topic).size) this.hooks.onNote?.(quoteIfOdd(text));
  }

  converted(line: string): void {
    if (!this.summary.converted.includes(line)) this.summary.converted.push(line);
  }

  /** Counts a row or a file that cannot be read, and shows the first of its kind. */
  skip(what: string, fault: UnlitError): void {
    this.fault ??= fault;
    this.tell(what);
    const row = fault.place?.row ? `, row ${fault.place.row}` : '';
    this.note(`${fault.place?.file}${row}: ${fault.problem} This and any like it are skipped.`, what);
  }

  /** Counts a file of a stream that has no place in a study. */
  pass(kind: string): void {
    const what = `skipped, as a file of ${kind}, which is not used`;
    const hasRoom = what in this.summary.remarks || Object.keys(this.summary.remarks).length < MOST_REMARKS;
    this.tell(hasRoom ? what : 'skipped, as a file of some other kind');
  }

  listPhone(id: string, phone: Phone): void {
    this.phones.set(id, (this.phones.get(id) ?? new Set<Phone>()).add(phone));
  }

  /** Takes rows of one value or three. */
  sinkInto(series: Series): Sink {
    const { sorter } = this;
    return (row) =>
      row.length > 2
        ? sorter.add(series, row[0], row[1], row[2], row[3])
        : sorter.add(series, row[0], row[1], 0, 0);
  }

  open(stream: Omit<Stream, 'series'>): Sink {
    const series = new Series();
    this.streams.push({ ...stream, series });
    return this.sinkInto(series);
  }
}
