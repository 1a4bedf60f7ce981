import { quote, UnlitError } from '../../core/errors.ts';
import { flagFor } from '../../core/options.ts';
import type { RunHooks } from '../../core/progress.ts';
import { allOf } from '../../core/text.ts';
import { parseYesNo } from '../../study/cells.ts';
import { listed } from '../../study/columns.ts';
import type { Row } from '../../study/row.ts';
import type { Study } from '../../study/study.node.ts';
import { openTable, type Table } from '../../study/table.node.ts';
import { probabilityIn, type Units } from '../../study/units.ts';
import { parseValue } from '../../trial/effect/cells.ts';
import type { Points } from '../../trial/effect/points.ts';
import { covariateReader } from './covariates.node.ts';
import type { EffectSettings } from './effect-options.ts';
import { SeenPoints } from './seen-points.ts';

const ROLES = ['participant', 'available', 'probability', 'treated', 'outcome'] as const;
const UNAVAILABLE = -1;

export interface Decisions {
  points: Points;
  /** Available or not, each counted once. */
  count: number;
  repeats: number;
}

async function openDecisions(
  study: Study,
  settings: EffectSettings & RunHooks,
  covariates: string[],
): Promise<Table> {
  const file = study.files.tables.decisions;
  if (!file) return study.table('decisions');
  const named = [
    ...ROLES.flatMap((role) => (typeof settings[role] === 'string' ? [[role, settings[role]]] : [])),
    ...(settings.time ?? []).map((name) => ['time', name]),
  ];
  const spec = { required: [], optional: [...named.map(([, name]) => name), 'time', 'due', ...covariates] };
  const table = await openTable(file, spec, {
    dates: settings.dates ?? study.settings.dates,
    signal: settings.signal,
    onRemark: study.remark,
  });
  const absent = named.filter(([, name]) => !table.columns.has(name));
  if (absent.length === 0) return table;
  throw new UnlitError(
    'bad-input',
    `There is no column ${allOf(absent.map(([, name]) => quote(name)))} (found ${listed(table.source.header)}).`,
    `Name yours with ${allOf(absent.map(([role]) => flagFor(role)))}.${absent.some(([role]) => role === 'available') ? ' If every point was available, pass --available 1.' : ''}`,
    { file, row: table.source.headerRow },
  );
}

function flag(row: Row, column: string): number {
  const text = row.text(column);
  const value = text === '0' ? 0 : text === '1' ? 1 : parseYesNo(text, column);
  if (!Number.isNaN(value)) return value;
  throw new UnlitError('bad-input', `The column ${column} is empty.`, 'Fill it in with 1 or 0.');
}

function assignmentIn(
  row: Row,
  settings: EffectSettings,
  units: Units,
): Record<'available' | 'probability' | 'treated', number> {
  const available = settings.available === 1 ? 1 : flag(row, settings.available);
  const treated = available || row.has(settings.treated) ? flag(row, settings.treated) : 0;
  const probability =
    typeof settings.probability === 'number'
      ? settings.probability
      : probabilityIn(row, settings.probability, units);
  if (treated && !available)
    throw new UnlitError(
      'bad-input',
      'This point was treated while unavailable.',
      'Treated means assigned by the randomisation. Help that a person asked for is not.',
    );
  if (available && !(probability > 0 && probability < 1))
    throw new UnlitError(
      'bad-input',
      `This point is available, but its probability is ${Number.isNaN(probability) ? 'empty' : probability}.`,
      'A randomised point has one above 0 and below 1. Mark any other as unavailable and untreated.',
    );
  return { available, probability, treated };
}

function pointIn(row: Row, columns: string[]): string {
  return columns.length === 1
    ? row.required(columns[0])
    : columns.map((name) => row.required(name)).join('\n');
}

/** Unavailable points are checked and counted, but kept only for emee2, whose correction uses them. */
export async function readDecisions(
  study: Study,
  settings: EffectSettings & RunHooks,
  covariates: string[],
): Promise<Decisions> {
  const table = await openDecisions(study, settings, covariates);
  // Points that the server missed are all logged at once, and differ only in when they were due.
  const key = settings.time ?? ['due', 'time'].filter((name) => table.columns.has(name)).slice(0, 1);
  const reader = await covariateReader(study, table, settings, covariates);
  const [person, available, probability, treated, outcome, rows]: number[][] = [[], [], [], [], [], []];
  const seen = new SeenPoints();
  let repeats = 0;
  const count = await table.each((row) => {
    const who = study.roster.get(row.required(settings.participant));
    const {
      available: isAvailable,
      probability: chance,
      treated: isTreated,
    } = assignmentIn(row, settings, study.units);
    const isKept = isAvailable || settings.method === 'emee2';
    const value = isKept
      ? parseValue(row.text(settings.outcome), settings.outcome, table.decimal)
      : Number.NaN;
    const earlier =
      key.length > 0
        ? seen.earlier(who.index, pointIn(row, key), isKept ? rows.length : UNAVAILABLE)
        : undefined;
    if (earlier !== undefined) {
      const before = [available, probability, treated, outcome].map((column) => column[earlier]);
      const isSame = isKept
        ? [isAvailable, chance, isTreated, value].every((now, i) => Object.is(now, before[i])) &&
          reader.matches(row, who, earlier)
        : earlier === UNAVAILABLE;
      repeats++;
      if (isSame) return;
      throw new UnlitError(
        'bad-input',
        `${quote(who.id)} has this decision point twice, with other values${earlier === UNAVAILABLE ? '' : ` in row ${rows[earlier]}`}.`,
        `Keep one, or name the columns that tell points apart with --time (now ${allOf(key)}).`,
      );
    }
    if (!isKept) return;
    person.push(who.index);
    available.push(isAvailable);
    probability.push(chance);
    treated.push(isTreated);
    outcome.push(value);
    rows.push(row.number);
    reader.add(row, who);
  });
  const points = { person, available, probability, treated, outcome, covariates: reader.finish(rows) };
  return { points, count: count - repeats, repeats };
}
