import { answerColumns, fits } from './answers.ts';
import { FOLLOW_UP_ITEMS, TAILORING } from './intervention.ts';
import type { Item } from './items.ts';
import type { Fault, Protocol } from './protocol.ts';
import { messagesInUse } from './support/choosing.ts';

function itemIn({ surveys }: Protocol, survey: string, id: string): Item | undefined {
  return Object.hasOwn(surveys, survey) ? surveys[survey].items.find((own) => own.id === id) : undefined;
}

function* outcomeFaults(protocol: Protocol): Generator<Fault> {
  const { outcome, probability, availability, decision_points } = protocol.intervention ?? {};
  const path = ['intervention', 'outcome'];
  if (!outcome) {
    if (probability !== 1) yield [path, 'Randomising needs an outcome to measure'];
    return;
  }
  const item = itemIn(protocol, outcome.survey, outcome.item);
  if (!item) yield [path, `There is no survey ${outcome.survey} with the item ${outcome.item}`];
  else if (!['yes_no', 'scale', 'number'].includes(item.type))
    yield [[...path, 'item'], 'An outcome is of the type yes_no, scale or number'];
  if (Number(availability?.min_gap_minutes) < outcome.window_minutes)
    yield [[...path, 'window_minutes'], 'It is above min_gap_minutes, so windows would overlap'];
  const others = [
    ...Object.values(protocol.schedules).map(({ survey }) => survey),
    ...Object.values(protocol.phases).map(({ after_smoking }) => after_smoking),
    ...(decision_points?.after_surveys ?? []),
    protocol.follow_ups?.survey,
  ];
  if (others.includes(outcome.survey)) yield [[...path, 'survey'], 'The outcome needs a survey of its own'];
}

function* ruleFaults(protocol: Protocol): Generator<Fault> {
  if (!protocol.intervention) return;
  const { threshold, alerts_per_day, decision_points, options, messages, analysis } = protocol.intervention;
  const at = (...path: (string | number)[]): Fault[0] => ['intervention', ...path];
  if ((threshold === undefined) === (alerts_per_day === undefined))
    yield [at('threshold'), 'Give either threshold or alerts_per_day'];
  if (Number(alerts_per_day) > protocol.intervention.availability.daily_cap)
    yield [at('alerts_per_day'), 'It is above availability.daily_cap'];
  for (const name of decision_points.after_surveys)
    if (!Object.hasOwn(protocol.surveys, name))
      yield [at('decision_points', 'after_surveys'), `There is no survey ${name}`];
  for (const name of options ?? [])
    if (!messages.some(({ option }) => option === name))
      yield [at('options'), `No message has the option ${name}`];
  if (messagesInUse(protocol.intervention).every(({ text }) => text.includes('{')))
    yield [at('messages'), 'One message in use must need none of the person’s own words'];
  for (const [index, { id }] of messages.entries())
    if (messages.findIndex((own) => own.id === id) < index)
      yield [at('messages', index, 'id'), `The name ${id} is taken`];
  // The built-in messages do without the questions that a study leaves out.
  for (const [index, { text }] of messages.entries())
    for (const [, name] of text.matchAll(/\{(\w+)\}/g))
      if (
        !['my_reason', 'my_plan'].includes(name) &&
        !protocol.baseline.some(({ id, type }) => id === name && type === 'text')
      )
        yield [at('messages', index, 'text'), `The baseline has no text item ${name}`];
  const covariates = [...TAILORING, 'hsi', ...Object.keys(answerColumns(protocol.baseline, {}))];
  for (const [part, names] of Object.entries(analysis))
    for (const name of names.filter((own) => !covariates.includes(own)))
      yield [
        at('analysis', part),
        `${name} is neither a baseline question nor one of ${TAILORING.join(', ')}`,
      ];
  yield* outcomeFaults(protocol);
}

function* followUpFaults(protocol: Protocol): Generator<Fault> {
  if (!protocol.follow_ups) return;
  const { survey, days, open_days } = protocol.follow_ups;
  for (const id of Object.values(FOLLOW_UP_ITEMS))
    if (itemIn(protocol, survey, id)?.type !== 'yes_no')
      yield [['follow_ups', 'survey'], `There is no survey ${survey} with the yes_no item ${id}`];
  if (days.some((day, index) => index > 0 && day < days[index - 1] + open_days))
    yield [['follow_ups', 'days'], 'Each must come at least open_days after the one before'];
  if (Math.max(...days) + open_days > protocol.follow_up_days)
    yield [['follow_ups', 'days'], 'The last would still be open when follow_up_days ends the study'];
}

export function* trialFaults(protocol: Protocol): Generator<Fault> {
  yield* ruleFaults(protocol);
  yield* followUpFaults(protocol);
  if (protocol.intervention && Object.hasOwn(answerColumns(protocol.baseline, {}), 'arm'))
    yield [['baseline'], 'The name arm is taken'];
  for (const [index, { survey, item: id, answers }] of (protocol.alerts ?? []).entries()) {
    const item = itemIn(protocol, survey, id);
    if (!item) yield [['alerts', index], `There is no survey ${survey} with the item ${id}`];
    else if (!answers.every((value) => fits(item, item.type === 'choices' ? [String(value)] : value)))
      yield [['alerts', index, 'answers'], `These are not answers to ${id}`];
  }
}
