// The small tables: people, zones, surveys and events.
import { quote, UnlitError } from '../../../core/errors.ts';
import { isoTime, zoneNamed } from '../../../core/time.ts';
import { columnName } from '../../cells.ts';
import type { Study } from '../../study.node.ts';
import { TABLES } from '../../tables.ts';
import { groupedBy } from '../grouping.ts';
import type { Gathering, Timed } from './gathering.node.ts';
import { someOf } from './naming.node.ts';

export type Cells = Record<string, string>;
export type SmallTable = 'participants' | 'timezones' | 'surveys' | 'events';

const RESERVED: readonly string[] = [...TABLES.surveys.required, ...TABLES.surveys.optional];

/** A name that `--items` can be given: "How strong is your urge?" becomes how_strong_is_your_urge. */
function itemName(question: string): string {
  const name = columnName(question.replace(/[^\p{L}\p{M}\p{N}]+/gu, ' '));
  return name === '' || RESERVED.includes(name) ? `item_${name}` : name;
}

function itemsOf(answers: Map<string, string>): Cells {
  const items = new Map<string, string>();
  for (const [question, answer] of answers) {
    let name = itemName(question);
    while (items.has(name)) name += '_again';
    items.set(name, answer);
  }
  return Object.fromEntries(items);
}

function inOrder<Item extends Timed>(items: Item[], nameOf: (id: string) => string): Item[] {
  return items
    .map((item) => ({ ...item, id: nameOf(item.id) }))
    .sort((a, b) => (a.id === b.id ? a.time - b.time : a.id < b.id ? -1 : 1));
}

function timed({ id, time }: Timed): Cells {
  return { participant: id, time: isoTime(time) };
}

/** `firsts` has each person's earliest record. */
function whereabouts(
  firsts: Timed[],
  gathering: Gathering,
  nameOf: (id: string) => string,
  study?: Study,
): Record<'participants' | 'timezones', Cells[]> {
  const { timezone } = gathering.options;
  const zones = groupedBy(inOrder(gathering.zones, nameOf), ({ id }) => id);
  const known = new Map(study?.roster.people.map((person) => [person.id, person]));
  // A new table of participants would shut out the people in the study's other tables.
  const keepsList = !study || study.files.tables.participants;
  const [participants, timezones, lacking]: [Cells[], Cells[], string[]] = [[], [], []];
  for (const { id, time } of firsts) {
    const hasZone = known.get(id)?.clock ?? study?.roster.fallback;
    const given = timezone && !known.get(id)?.clock ? [{ id, time, zone: timezone }] : [];
    const changes = (zones.get(id) ?? given).filter(({ zone }, i, all) => zone !== all[i - 1]?.zone);
    const isNew = keepsList && !known.has(id);
    if (isNew) participants.push({ participant: id, timezone: changes[0]?.zone ?? '' });
    const isTold =
      changes.length === 1 &&
      (isNew || (!study?.files.tables.timezones && known.get(id)?.baseline.timezone === changes[0].zone));
    if (!isTold) for (const change of changes) timezones.push({ ...timed(change), timezone: change.zone });
    const [last, before] = [changes.at(-1), known.get(id)?.clock];
    if (last && before && before.offsetAt(last.time) !== zoneNamed(last.zone)(last.time))
      gathering.note(
        `${quote(id)} is now in ${last.zone} from ${isoTime(last.time)}. If the study has later records from elsewhere, add a row for their return to the timezones table.`,
      );
    if (changes.length === 0 && !hasZone) lacking.push(id);
  }
  const list = study?.files.tables.participants;
  if (list && participants.length > 0 && !gathering.options.append)
    throw new UnlitError(
      'bad-output',
      `${someOf(participants.map(({ participant }) => participant))} ${participants.length > 1 ? 'are' : 'is'} not in this table.`,
      'Say who that is with --participant or --ids, or pass --append to add them.',
      { file: list },
    );
  if (lacking.length > 0)
    gathering.note(
      `The export has no time zone for ${someOf(lacking)}, so times of day will be in UTC unless --timezone, the participants table or study.yaml gives one.`,
    );
  return { participants, timezones };
}

export function smallTables(
  gathering: Gathering,
  nameOf: (id: string) => string,
  study?: Study,
): Record<SmallTable, Cells[]> {
  const { streams, surveys, events } = gathering;
  const starts = streams.map(({ id, series }) => ({ id, time: series.start }));
  const firsts = inOrder<Timed>([...starts, ...surveys, ...events], nameOf).filter(
    ({ id }, i, all) => id !== all[i - 1]?.id,
  );
  gathering.summary.people = firsts.length;
  return {
    ...whereabouts(firsts, gathering, nameOf, study),
    surveys: inOrder(surveys, nameOf).map((own) => ({
      ...timed(own),
      survey: own.survey,
      ...itemsOf(own.answers),
    })),
    events: inOrder(events, nameOf).map((own) => ({ ...timed(own), event: own.event, level: own.level })),
  };
}
