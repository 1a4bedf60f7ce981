import { join } from 'node:path';
import type { Abstinence, Effect, Power } from '../api/index.node.ts';
import { counted, countedPeople, percent, quoteIfOdd, whole } from '../core/text.ts';
import { STATUSES } from '../trial/abstinence/status.ts';
import type { Rates } from '../trial/abstinence/summary.ts';
import { differenceText, measureName, shareText } from '../trial/abstinence/wording.ts';
import {
  assignmentRows,
  detailOf,
  headlineOf,
  METHOD_NAMES,
  robustnessOf,
  scenarioRows,
  termRows,
} from '../trial/effect/wording.ts';
import { aligned, paragraphs, SIMULATED } from './print.node.ts';

export function describeEffect(result: Effect, out: string | undefined): string {
  const { method, scale, corrected, df, sensitivity } = result;
  return paragraphs(
    `${result.simulated ? `${SIMULATED} ` : ''}${headlineOf(result)}\n${detailOf(result)}`,
    `${METHOD_NAMES[method]}${result.primary ? ', as the primary analysis' : ''}: each term is a ${scale}.\nErrors are ${corrected ? '' : 'not '}corrected for a small sample; t has ${df} degrees of freedom.`,
    aligned(termRows(result.effects).map((row) => row.map(quoteIfOdd))),
    aligned(assignmentRows(result)),
    robustnessOf(result),
    sensitivity !== null && aligned(scenarioRows(result, sensitivity)),
    out !== undefined && `Report: ${join(out, 'report.html')}`,
  );
}

function describeRates(rates: Rates): string {
  const statuses = STATUSES.filter((status) => rates.verified || status !== 'unverified');
  const rows = rates.arms.map((own) => [
    quoteIfOdd(own.arm),
    shareText(own),
    whole(own.due),
    ...statuses.map((status) => whole(own[status])),
  ]);
  return [
    measureName(rates),
    aligned([['arm', 'rate (95% interval)', 'due', ...statuses], ...rows]),
    ...rates.differences.map((own) => quoteIfOdd(differenceText(own))),
  ].join('\n');
}

export function describeAbstinence({ simulated, asOf, followUps }: Abstinence): string {
  return paragraphs(
    `${simulated ? `${SIMULATED} ` : ''}Abstinence as of ${asOf.slice(0, 10)}. Whoever is due and is not shown to be abstinent counts as smoking.`,
    ...followUps.flatMap(({ day, flow, rates }) => {
      const [due, answered, withdrawn, notYetDue] = (
        ['due', 'answered', 'withdrawn', 'notYetDue'] as const
      ).map((part) => whole(flow.reduce((total, own) => total + own[part], 0)));
      return [
        `Day ${day}: ${due} due, of whom ${answered} answered and ${withdrawn} withdrew without answering; ${notYetDue} not yet due and left out.`,
        ...rates.map(describeRates),
      ];
    }),
  );
}

export function describePower({ people, sizes, settings }: Power): string {
  const { effect, rate, days, perDay, probability, answered, effectSpread, icc, trials, seed } = settings;
  const target =
    rate === undefined
      ? `a difference of ${effect} standard deviations`
      : `a relative risk of ${effect} on a rate of ${percent(rate)}`;
  return paragraphs(
    people === null
      ? `Power to detect ${target}.`
      : `${countedPeople(people)} give ${percent(settings.power)} power to detect ${target}.`,
    aligned([['people', 'power (95% interval)'], ...sizes.map((own) => [whole(own.people), shareText(own)])]),
    [
      `Each is from ${whole(trials)} simulated trials (seed ${seed}), tested two-sided at 5% by ${rate === undefined ? 'WCLS' : 'EMEE'} without controls.`,
      `The trial: ${counted(days, 'day')}, ${perDay} randomised a day at a probability of ${probability}, ${percent(answered)} of outcomes known.`,
      `People differ: in their effect by ${effectSpread}, and in their outcome with an ICC of ${icc}.`,
    ].join('\n'),
  );
}
