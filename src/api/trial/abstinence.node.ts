import { z } from 'zod';
import { UnlitError } from '../../core/errors.ts';
import { parseOptions } from '../../core/options.ts';
import type { RunHooks } from '../../core/progress.ts';
import { DAY, isoTime } from '../../core/time.ts';
import { readOptions } from '../../study/options.ts';
import { openStudy, type Study } from '../../study/study.node.ts';
import { parseTime } from '../../study/times.ts';
import type { Schedule } from '../../trial/abstinence/status.ts';
import { type AbstinenceSummary, summariseAbstinence } from '../../trial/abstinence/summary.ts';
import { followUps } from '../../trial/intervention.ts';
import { splitHooks } from '../hooks.ts';
import { protocolPart } from './protocol-part.node.ts';
import { readQuitters } from './quitters.node.ts';

const { shape } = followUps;

/** The first four override `follow_ups` in study.yaml. */
const abstinenceOptions = readOptions.extend({
  days: shape.days.optional(),
  openDays: shape.open_days.unwrap().optional(),
  graceDays: shape.grace_days.unwrap().optional(),
  ppm: shape.carbon_monoxide_ppm.unwrap().optional(),
  /** A time, or a date for its end. By default the data lock, or else the export, or else the latest record. */
  asOf: z.string().optional(),
  /** Believe an answer although the person logged smoking in the time that it covers. */
  ignoreLogs: z.boolean().default(false),
});

export type AbstinenceOptions = z.input<typeof abstinenceOptions> & RunHooks;

export interface Abstinence extends AbstinenceSummary {
  simulated: boolean;
  asOf: string;
  schedule: Schedule;
  ignoreLogs: boolean;
}

const instant = z.iso.datetime({ offset: true }).nullish();
const planned = z.object({
  follow_ups: followUps.partial({ survey: true, days: true }).prefault({}),
  exported: z.object({ time: instant, locked: instant, blinded: z.boolean().optional() }).default({}),
});

function instantFrom(text: string, { roster, settings }: Study, dates = settings.dates): number {
  const { wall, offset, dateOnly } = parseTime(text, dates);
  const end = dateOnly ? wall + DAY - 1 : wall;
  return offset === undefined && roster.fallback ? roster.fallback.instant(end) : end - (offset ?? 0);
}

/** Seven-day point prevalence and prolonged abstinence at each follow-up, with missing counted as smoking. */
export async function abstinence(path: string, options: AbstinenceOptions = {}): Promise<Abstinence> {
  const [hooks, given] = splitHooks(options);
  const settings = parseOptions(abstinenceOptions, given);
  const study = await openStudy(path, { ...settings, ...hooks });
  const { follow_ups: plan, exported } = protocolPart(study, planned);
  if (exported.blinded)
    throw new UnlitError(
      'bad-input',
      'This export is blinded, so it has no follow-up answers.',
      'Export again after the data lock.',
      { file: path },
    );
  const days = settings.days ?? plan.days;
  if (!days)
    throw new UnlitError(
      'usage',
      'The study does not say when its follow-ups are.',
      'Give the days after the quit date, such as --days 28,84.',
    );
  const schedule = {
    days: [...new Set(days)].sort((a, b) => a - b),
    open_days: settings.openDays ?? plan.open_days,
    grace_days: settings.graceDays ?? plan.grace_days,
    carbon_monoxide_ppm: settings.ppm ?? plan.carbon_monoxide_ppm,
  };
  const stated = settings.asOf ?? exported.locked ?? exported.time;
  const until = stated ? instantFrom(stated, study, settings.dates) : undefined;
  const { people, latest } = await readQuitters(study, plan.survey, until ?? Number.POSITIVE_INFINITY);
  const asOf = until ?? latest;
  if (!Number.isFinite(asOf))
    throw new UnlitError(
      'not-enough-data',
      'The study has no record to tell how far it has come.',
      'Give a date with --as-of.',
    );
  const summary = summariseAbstinence(people, schedule, asOf, settings.ignoreLogs);
  if (!stated && summary.followUps.some(({ flow }) => flow.some(({ notYetDue }) => notYetDue > 0)))
    summary.warnings.push(
      'Who is due goes by the latest record. If the study ran on, give its last day with --as-of.',
    );
  for (const warning of summary.warnings) hooks.onNote?.(warning);
  return {
    simulated: study.settings.simulated,
    asOf: isoTime(asOf),
    schedule,
    ignoreLogs: settings.ignoreLogs,
    ...summary,
  };
}
