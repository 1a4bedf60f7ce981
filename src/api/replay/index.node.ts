import { z } from 'zod';
import { csvCell, inPieces } from '../../core/csv.ts';
import { UnlitError } from '../../core/errors.ts';
import { sum } from '../../core/numbers.ts';
import { parseOptions } from '../../core/options.ts';
import { checkWritable, writeFolder } from '../../core/output.node.ts';
import type { RunHooks } from '../../core/progress.ts';
import { isoTime, MINUTE } from '../../core/time.ts';
import { parseCard, readModel } from '../../signals/model-folder.node.ts';
import { runOptions } from '../../signals/options.ts';
import { scorer as scorerSchema } from '../../signals/risk/card.ts';
import { readHistories } from '../../signals/risk/history.node.ts';
import type { Study } from '../../study/study.node.ts';
import { readYamlText } from '../../study/yaml.node.ts';
import { intervention } from '../../trial/intervention.ts';
import { readProtocol } from '../../trial/read-protocol.ts';
import type { Unavailable } from '../../trial/support/availability.ts';
import type { Rules } from '../../trial/support/decide.ts';
import type { Recorded } from '../../trial/support/replay.ts';
import { type Replayed, replayPerson, windowOf } from '../../trial/support/replay.ts';
import { TRIAL_PROTOCOL } from '../../trial/templates/trial.ts';
import { splitHooks } from '../hooks.ts';
import { recordedIn, timeOfDayIn } from './recorded.node.ts';

const replayOptions = runOptions.extend({
  /** A study.yaml with an intervention. The default is the study's own, or else the trial template. */
  rule: z.string().min(1).optional(),
  /** A risk model's folder. The default is the day-one rule. */
  model: z.string().min(1).optional(),
  /** Either of these takes the place of the rule's own. */
  threshold: intervention.shape.threshold,
  alertsPerDay: intervention.shape.alerts_per_day,
  /** For those whose own hours the study does not give. */
  wakes: z.string().default('07:00'),
  sleeps: z.string().default('23:00'),
  seed: z.int().min(0).default(1),
  /** A folder for replay.csv, with a row for each decision point. */
  out: z.string().min(1).optional(),
});

export type ReplayOptions = z.input<typeof replayOptions> & RunHooks;

export interface Replay {
  simulated: boolean;
  /** False for the day-one rule. */
  fitted: boolean;
  rule: { source: string; threshold?: number; alertsPerDay?: number; windowMinutes: number };
  people: number;
  /** Person-days in the rule's phases. */
  days: number;
  points: number;
  randomised: number;
  messages: number;
  unavailable: Partial<Record<Unavailable, number>>;
  /** The cigarettes and lapses logged in phase, and those within the window after a randomisation. */
  smoking: number;
  caught: number;
}

async function rulesFor(
  { files, settings }: Study,
  named: string | undefined,
): Promise<Rules & { source: string }> {
  const file = named ?? (settings.intervention ? files.settings : undefined);
  const text = file ? await readYamlText(file, 'Give --rule a study.yaml.') : TRIAL_PROTOCOL;
  const source = file ?? 'the trial template';
  const protocol = readProtocol(text, source);
  if (!protocol.intervention)
    throw new UnlitError(
      'bad-input',
      'This protocol has no intervention.',
      '`unlit protocol trial` prints one that has.',
      { file: source },
    );
  // The phases are those that the people lived through, whatever the rule's own lengths.
  const lived = {
    baseline_days: Number(settings.baseline_days ?? 0),
    follow_up_days: Number(settings.follow_up_days || Infinity),
  };
  return { ...protocol, ...lived, intervention: protocol.intervention, source };
}

function* lines(people: Recorded[], all: Replayed[]): Generator<string> {
  yield 'participant,time,risk,threshold,available,reason,would_send,option';
  for (const [index, { decisions }] of all.entries())
    for (const { time, risk, threshold, available, reason, treated, option } of decisions)
      yield [
        csvCell(people[index].id),
        isoTime(time),
        risk,
        threshold,
        +available,
        reason,
        +treated,
        option,
      ].join();
}

/** What a decision rule would have done on a study's records, using at each point only what had been received. */
export async function replay(study: string, options: ReplayOptions = {}): Promise<Replay> {
  const [hooks, given] = splitHooks(options);
  const {
    rule,
    model: folder,
    threshold,
    alertsPerDay,
    seed,
    out,
    ...settings
  } = parseOptions(replayOptions, given);
  if (threshold !== undefined && alertsPerDay !== undefined)
    throw new UnlitError(
      'usage',
      'A rule has a threshold or a budget, not both.',
      'Leave out --threshold or --alerts-per-day.',
    );
  const usual = {
    wakes: timeOfDayIn(settings.wakes, '--wakes'),
    sleeps: timeOfDayIn(settings.sleeps, '--sleeps'),
  };
  if (out) await checkWritable(out);
  const model = folder === undefined ? undefined : await readModel(folder);
  if (model && model.card.signal !== 'risk')
    throw new UnlitError('bad-model', 'This is not a risk model.', 'Give what `unlit train risk` wrote.', {
      file: model.file,
    });
  const scorer = model && parseCard(scorerSchema, model.card, model.file);
  const histories = await readHistories(study, { ...settings, model }, hooks);
  const rules = await rulesFor(histories.study, rule);
  if (threshold !== undefined || alertsPerDay !== undefined)
    Object.assign(rules.intervention, { threshold, alerts_per_day: alertsPerDay });

  const people = await recordedIn(histories, usual);
  const all = people.map((person) => replayPerson(rules, person, scorer, seed));
  const total = (count: (own: Replayed) => number): number => sum(all.map(count));
  const days = total((own) => own.days);
  if (days === 0)
    throw new UnlitError(
      'not-enough-data',
      'Nobody has a record in the rule’s phases.',
      'Check the quit dates, and intervention.phases.',
      { file: study },
    );
  const unavailable: Replay['unavailable'] = {};
  for (const { reason } of all.flatMap(({ decisions }) => decisions))
    if (reason) unavailable[reason] = (unavailable[reason] ?? 0) + 1;
  if (out) await writeFolder(out, { 'replay.csv': inPieces(lines(people, all)) }, hooks.signal);
  return {
    simulated: histories.study.settings.simulated,
    fitted: scorer !== undefined,
    rule: {
      source: rules.source,
      threshold: rules.intervention.threshold,
      alertsPerDay: rules.intervention.alerts_per_day,
      windowMinutes: windowOf(rules) / MINUTE,
    },
    people: people.length,
    days,
    points: total(({ decisions }) => decisions.length),
    randomised: total(({ decisions }) => decisions.filter(({ available }) => available).length),
    messages: total(({ decisions }) => decisions.filter(({ treated }) => treated).length),
    unavailable,
    smoking: total(({ smoking }) => smoking),
    caught: total(({ caught }) => caught),
  };
}
