import { quote, UnlitError } from '../../core/errors.ts';
import { instantOf, type Participant } from '../../study/roster.ts';
import type { Row } from '../../study/row.ts';
import type { Study } from '../../study/study.node.ts';
import type { Table } from '../../study/table.node.ts';
import { parseCovariate } from '../../trial/effect/cells.ts';
import type { Cell } from '../../trial/effect/points.ts';
import { AFTER_ASSIGNMENT, measuredAfter } from '../../trial/effect/timing.ts';
import type { EffectSettings } from './effect-options.ts';

export interface CovariateReader {
  add(row: Row, person: Participant): void;
  /** Whether the row has the same values as the point added at `index`. */
  matches(row: Row, person: Participant, index: number): boolean;
  /** `rows` are the numbers of the rows added. */
  finish(rows: readonly number[]): Map<string, Cell[]>;
}

/** A column `x_time` says when `x` was measured. */
function refuseLaterTime(row: Row, person: Participant, name: string): void {
  if (!row.has(`${name}_time`)) return;
  const [measured, decided] = [row.time(`${name}_time`), row.time('time')];
  const isLater =
    measured.offset === decided.offset
      ? measured.wall > decided.wall
      : instantOf(person, measured) > instantOf(person, decided);
  if (isLater) throw measuredAfter(name, `${name}_time is later than this point’s time`);
}

/** Gathers each covariate from the decisions table or, failing that, from the participants table. */
export async function covariateReader(
  study: Study,
  decisions: Table,
  { outcome, treated }: EffectSettings,
  names: readonly string[],
): Promise<CovariateReader> {
  const people = study.files.tables.participants ? await study.table('participants') : undefined;
  const columns = names.map((name) => {
    const isBaseline = !decisions.columns.has(name);
    const isLate = isBaseline
      ? name === 'status' && study.roster.people.some(({ baseline }) => baseline.status === 'withdrawn')
      : [outcome, treated].includes(name);
    if (isLate || AFTER_ASSIGNMENT.includes(name)) throw measuredAfter(name);
    const table = isBaseline ? people : decisions;
    if (!table?.columns.has(name))
      throw new UnlitError(
        'bad-input',
        `There is no column ${quote(name)}${people ? ' here or in the participants table' : ''}.`,
        'Correct the moderators and controls.',
        { file: decisions.file },
      );
    const textIn = (row: Row, person: Participant): string =>
      isBaseline ? person.baseline[name] : row.text(name);
    const isTimed = !isBaseline && decisions.columns.has(`${name}_time`) && decisions.columns.has('time');
    return { name, table, isBaseline, isTimed, textIn, texts: [] as string[] };
  });
  return {
    add(row, person) {
      for (const { name, isTimed, textIn, texts } of columns) {
        if (isTimed) refuseLaterTime(row, person, name);
        texts.push(textIn(row, person));
      }
    },
    matches: (row, person, index) =>
      columns.every(({ textIn, texts }) => textIn(row, person) === texts[index]),
    finish: (rows) =>
      new Map(
        columns.map(({ name, table: { file, decimal }, isBaseline, texts }) => [
          name,
          parseCovariate(texts, name, decimal, (error, index) =>
            error.at({ file, row: isBaseline ? undefined : rows[index] }),
          ),
        ]),
      ),
  };
}
