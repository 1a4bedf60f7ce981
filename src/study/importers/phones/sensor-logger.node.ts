// Sensor Logger's "Zipped CSV" export: a folder for each recording, as its UNITS.md and CROSSPLATFORM.md describe it.
import { UnlitError } from '../../../core/errors.ts';
import { EVENT_KINDS, type EventKind, type Sensor } from '../../../core/records.ts';
import { SECOND } from '../../../core/time.ts';
import type { Row } from '../../row.ts';
import type { Member } from '../archive/member.node.ts';
import { LOGGER_TICK, loggerSource } from '../sensor-logger-push.ts';
import type { Conversion, Gathering, Platform, Stream } from './gathering.node.ts';
import { type Metadata, metadataBeside, readMetadata } from './logger-metadata.node.ts';
import type { Phone } from './options.ts';
import { NEARLY_ALL, sameOnBoth } from './phone-kind.node.ts';
import type { Sink } from './plain-rows.node.ts';
import { readReadings } from './readings.node.ts';
import { Series } from './sorter.node.ts';
import { eachRow, instantIn, stemOf, tablesAmong } from './tables.node.ts';

const [TOTAL, LINEAR, RAW] = ['TotalAcceleration', 'Accelerometer', 'AccelerometerUncalibrated'];
/** Each sensor's files, the best first. */
const FILES: Record<Sensor, string[]> = {
  acc: [TOTAL, LINEAR, RAW],
  gyro: ['Gyroscope', 'GyroscopeUncalibrated'],
  mag: ['Magnetometer'],
  light: ['Light'],
};
const NAMES = [...Object.values(FILES).flat(), 'Gravity', 'Metadata', 'Annotation'];
const REPORT = new RegExp(`^(${EVENT_KINDS.join('|')})(?:\\W+([1-5]))?$`);

/** One folder's files, of which each is read once at most. */
class Recording {
  readonly #files: Map<string, Member>;
  readonly #gathering: Gathering;
  readonly #metadata: Metadata;
  readonly #id: string;
  readonly #isAndroid: boolean;

  constructor(files: Map<string, Member>, metadata: Metadata, id: string, gathering: Gathering) {
    this.#files = files;
    this.#metadata = metadata;
    this.#id = id;
    this.#gathering = gathering;
    this.#isAndroid = files.has(TOTAL);
  }

  #exactTime = (row: Row): number | undefined =>
    this.#metadata.start && this.#metadata.start + Math.round(SECOND * row.numeric('seconds_elapsed'));

  #take(name: string): Member | undefined {
    const member = this.#files.get(name);
    this.#files.delete(name);
    return member;
  }

  /** Whether it had any row. */
  async #read(name: string, open: (member: Member) => Sink): Promise<boolean> {
    const member = this.#take(name);
    const values = name === 'Light' ? ['lux'] : ['x', 'y', 'z'];
    const kind = { name, time: 'time', tick: LOGGER_TICK, values, exactTime: this.#exactTime };
    let hasRows = false;
    if (member)
      await readReadings(member, kind, this.#gathering, () => {
        hasRows = true;
        return open(member);
      });
    return hasRows;
  }

  /** `raw` is the uncalibrated acceleration, which an iPhone gives in g unless it is standardised. */
  #phone(raw: Series, file: string): [Phone, string] {
    const { platform, standardised } = this.#metadata;
    const given = this.#gathering.options.phone;
    if (platform === 'android') return ['android', 'Metadata.csv says Android'];
    if (platform === 'ios' && standardised !== undefined)
      return standardised
        ? ['ios-standardised', 'Metadata.csv says iOS, standardised']
        : ['ios', 'Metadata.csv says iOS, not standardised'];
    if (this.#isAndroid) return ['android', `only Android writes ${TOTAL}.csv`];
    if (raw.inG > NEARLY_ALL * raw.count)
      return ['ios', `${RAW}.csv is in g, as on iOS when not standardised`];
    if (raw.inMetres > NEARLY_ALL * raw.count)
      return ['android', `${RAW}.csv is in m/s², as on Android or when standardised`];
    if (given) return [given, `--phone is ${given}`];
    if (platform === 'ios') {
      this.#gathering.note(
        `Nothing beside ${file} says whether "Standardise Units & Frames" was on, so it is taken to be off, as it is by default. If it was on, pass --phone ios-standardised.`,
        'standardising',
      );
      return ['ios', 'Metadata.csv says iOS, which by default is not standardised'];
    }
    throw new UnlitError(
      'bad-input',
      'No Metadata.csv says which phone this is from, so the sign of acceleration cannot be told.',
      'Pass --phone android, --phone ios or --phone ios-standardised.',
      { file },
    );
  }

  #stream(name: string, sensor: Sensor, settle: Stream['settle']): Promise<boolean> {
    return this.#read(name, ({ path: file }) =>
      this.#gathering.open({ id: this.#id, name, sensor, file, settle }),
    );
  }

  async #readAcceleration(): Promise<void> {
    const gathering = this.#gathering;
    if (
      await this.#stream(TOTAL, 'acc', () => ({ source: 'sensor-logger', since: 'only Android writes it' }))
    )
      return;
    const [gravity, raw] = [new Series(), new Series()];
    const lacksGravity = this.#files.get(LINEAR);
    if (lacksGravity && (await this.#read('Gravity', () => gathering.sinkInto(gravity)))) {
      const { platform, standardised } = this.#metadata;
      if (platform !== 'android' && standardised === undefined)
        await this.#read(RAW, () => gathering.sinkInto(raw));
      const settle: Stream['settle'] = ({ file }) => {
        const [phone, since] = this.#phone(raw, file);
        return { source: loggerSource(phone === 'ios'), since, gravity };
      };
      if (await this.#stream(LINEAR, 'acc', settle)) return;
    }
    const hasRaw = await this.#stream(RAW, 'acc', ({ series, file }): Conversion => {
      const [phone, since] = this.#phone(series, file);
      return { source: phone === 'ios' ? 'core-motion' : 'sensor-logger', since };
    });
    if (lacksGravity && !hasRaw && this.#take(LINEAR)) {
      const remedy = 'Give the whole recording, made with Gravity switched on.';
      const fault = new UnlitError(
        'bad-input',
        `This lacks gravity, and there is no Gravity.csv or ${TOTAL}.csv.`,
        remedy,
        { file: lacksGravity.path },
      );
      gathering.skip('skipped, as a file of acceleration without gravity', fault);
    }
  }

  async #readReports(member: Member): Promise<void> {
    const gathering = this.#gathering;
    await eachRow(member, { name: 'Annotation', required: ['time', 'text'] }, gathering, (row) => {
      const [, event, level = ''] = REPORT.exec(row.text('text').toLowerCase()) ?? [];
      if (!event) return gathering.tell('skipped, as an annotation other than smoke, lapse or craving');
      const time = instantIn(row, 'time', LOGGER_TICK, this.#exactTime);
      gathering.events.push({ id: this.#id, time, event: event as EventKind, level });
    });
  }

  async read(): Promise<void> {
    const gathering = this.#gathering;
    await this.#readAcceleration();
    for (const sensor of ['gyro', 'mag', 'light'] as const)
      for (const name of FILES[sensor]) if (await this.#stream(name, sensor, sameOnBoth)) break;
    const annotations = this.#take('Annotation');
    if (annotations) await this.#readReports(annotations);
    for (const name of this.#files.keys())
      gathering.tell(`skipped, as a file of ${name}, which is not needed`);
  }
}

export function sensorLogger(gathering: Gathering): Platform {
  const nameOf = (member: Member): string | undefined =>
    gathering.options.sensor
      ? FILES[gathering.options.sensor].at(gathering.options.sensor === 'acc' ? -1 : 0)
      : NAMES.find((name) => name.toLowerCase() === stemOf(member).toLowerCase());
  return {
    title: 'Sensor Logger',
    ticks: 'nanoseconds',
    layout: 'Export a recording as Zipped CSV, which holds files such as Accelerometer.csv.',
    async readFolder(members) {
      const files = new Map<string, Member>();
      for (const member of tablesAmong(members, gathering)) {
        const name = nameOf(member);
        if (!name) gathering.pass(stemOf(member));
        else if (files.has(name)) gathering.tell(`skipped, as a second file of ${name} in one recording`);
        else files.set(name, member);
      }
      const [first] = files.values();
      if (!first) return;
      const described = files.get('Metadata') ?? metadataBeside(first);
      files.delete('Metadata');
      const metadata = described ? await readMetadata(described, gathering) : {};
      const id = metadata.device || (first.parts.at(-2) ?? '');
      const before = gathering.streams.length;
      await new Recording(files, metadata, id, gathering).read();
      const time = metadata.start ?? gathering.streams[before]?.series.start;
      if (metadata.zone && time) gathering.zones.push({ id, time, zone: metadata.zone });
    },
  };
}
