import { quote, UnlitError } from '../../core/errors.ts';
import { Clock } from '../../core/time.ts';
import { parseYesNo } from '../../study/cells.ts';
import { readEvents, readTimed } from '../../study/records.node.ts';
import type { Study } from '../../study/study.node.ts';
import type { Quitter } from '../../trial/abstinence/status.ts';
import { categoryOf } from '../../trial/effect/cells.ts';
import { FOLLOW_UP_ITEMS } from '../../trial/intervention.ts';

const UTC = new Clock(() => 0);

/** Everyone, with what had been received of them by `until`, and the time of the latest record. */
export async function readQuitters(
  study: Study,
  survey: string | undefined,
  until: number,
): Promise<{ people: Quitter[]; latest: number }> {
  const { roster, files } = study;
  if (!roster.people.some(({ quitDay }) => quitDay !== undefined))
    throw new UnlitError(
      'bad-input',
      'Nobody has a quit date.',
      'Add the column quit_date to the participants table.',
      { file: study.path },
    );
  const surveys = await study.table('surveys');
  const items = Object.values(FOLLOW_UP_ITEMS);
  if (!items.some((item) => surveys.columns.has(item)))
    throw new UnlitError(
      'bad-input',
      `There is no column ${items.map(quote).join(' or ')}.`,
      'Add the follow-ups’ answers under these names, with 1 for someone who smoked and 0 for someone who did not.',
      { file: surveys.file },
    );
  const tallies = files.tables.events ? [await readEvents(await study.table('events'), roster)] : [];
  const people = roster.people.map(
    ({ baseline, quitDay, clock = UTC, events }): Quitter => ({
      arm: categoryOf(baseline.arm ?? ''),
      quitDay,
      clock,
      withdrawn: baseline.status?.toLowerCase() === 'withdrawn',
      answers: [],
      smoked: events
        .filter((own) => own.event !== 'craving' && own.received <= until)
        .map(({ time }) => time),
      readings: [],
    }),
  );
  tallies.push(
    await readTimed(surveys, roster, ({ row, person, time, received }) => {
      if (survey && row.has('survey') && row.text('survey') !== survey) return;
      const [week, sinceGrace] = items.map((item) => parseYesNo(row.text(item), item));
      if (received <= until && !(Number.isNaN(week) && Number.isNaN(sinceGrace)))
        people[person.index].answers.push({ time, prompt: row.optional('prompt'), week, sinceGrace });
    }),
  );
  if (files.tables.carbon_monoxide)
    tallies.push(
      await readTimed(await study.table('carbon_monoxide'), roster, ({ row, person, time, received }) => {
        const ppm = row.numeric('ppm');
        if (ppm < 0)
          throw new UnlitError(
            'bad-input',
            `A reading cannot be ${ppm} ppm.`,
            'Correct it, or leave the cell empty.',
          );
        if (received <= until && !Number.isNaN(ppm)) people[person.index].readings.push({ time, ppm });
      }),
    );
  return { people, latest: Math.max(...tallies.map(({ last }) => last)) };
}
