// A simulated participant in a trial: what they do, and what their phone sends.
import { Random } from '../../core/random.ts';
import { DAY, HOUR, isoDate, MINUTE } from '../../core/time.ts';
import type { Answers } from '../../trial/items.ts';
import type { Protocol } from '../../trial/protocol.ts';
import type { PhoneRecord, Settings } from '../../trial/uploads.ts';
import type { Simulation } from '../options.ts';
import { type Person, simulatePerson } from '../person.ts';
import { aids, baselineOf, feelings } from './answering.ts';
import { type Life, lifeOn, type Spell } from './life.ts';

type WithoutId<Each> = Each extends unknown ? Omit<Each, 'id'> : never;
export type Draft = WithoutId<PhoneRecord>;

export interface Asked {
  id: string;
  survey: string;
  due: number;
  /** With `due`, the span that an outcome survey asks about. */
  since?: number;
}

/** How long a message helps, which is the template's outcome window. */
const HELP_LASTS = HOUR;
const OPENED = 0.8;
const ANSWERED = 0.85;
const LOGGED = { cigarette: 0.85, lapse: 0.35 };

function timeOfDay(hour: number): string {
  return new Date(hour * HOUR).toISOString().slice(11, 16);
}

export class Quitter {
  readonly person: Person;
  readonly #simulation: Simulation;
  readonly protocol: Protocol;
  readonly #lives = new Map<number, Life>();
  readonly #messages: { time: number; helps: boolean }[] = [];

  /** They join on the local date `firstDay`, or else on one of the simulator's own. */
  constructor(index: number, simulation: Simulation, protocol: Protocol, firstDay?: number) {
    const drawn = simulatePerson(index, simulation);
    const start = firstDay ?? drawn.days[0];
    const untilQuitting = protocol.baseline_days + protocol.quit_window_days;
    this.person = {
      ...drawn,
      wakes: Math.round(2 * drawn.wakes) / 2,
      sleeps: Math.round(2 * drawn.sleeps) / 2,
      days: Array.from({ length: untilQuitting + protocol.follow_up_days }, (_, day) => start + day),
      quitDay: start + untilQuitting,
    };
    [this.#simulation, this.protocol] = [simulation, protocol];
  }

  get settings(): Omit<Settings, 'prompts'> {
    const { timezone, wakes, sleeps, quitDay } = this.person;
    return {
      timezone,
      wakes: timeOfDay(wakes),
      sleeps: timeOfDay(sleeps),
      quitDate: isoDate(Number(quitDay)),
    };
  }

  get baseline(): Answers {
    return baselineOf(this.person, this.#random('baseline'));
  }

  #random(...path: (string | number)[]): Random {
    return new Random(this.#simulation.seed, this.person.id, ...path);
  }

  lifeOn(day: number): Life {
    if (!this.#lives.has(day)) this.#lives.set(day, lifeOn(this.person, day, this.#simulation));
    return this.#lives.get(day) as Life;
  }

  #within(from: number, until: number, what: 'cigarettes' | 'cravings'): number[] {
    const times: number[] = [];
    const { clock } = this.person;
    for (let day = clock.day(from); day <= clock.day(until); day++) times.push(...this.lifeOn(day)[what]);
    return times.filter((time) => time > from && time <= until);
  }

  #openedBefore(time: number): { helps: boolean } | undefined {
    return this.#messages.findLast((own) => time > own.time && time <= own.time + HELP_LASTS);
  }

  /** The truth, after `from` and up to `until`. */
  cigarettes(from: number, until: number): number[] {
    return this.#within(from, until, 'cigarettes').filter((time) => !this.#openedBefore(time)?.helps);
  }

  spellAt(time: number): Spell | undefined {
    return this.lifeOn(this.person.clock.day(time)).spells.find(
      ({ span }) => time >= span[0] && time < span[1],
    );
  }

  /**
   * A message keeps them from smoking for an hour with the chance 1 − riskRatio. So the planted risk ratio
   * holds exactly, by assignment, whatever the risk.
   */
  receive(support: string, time: number): Draft[] {
    const random = this.#random('message', Math.floor(time / MINUTE));
    const draw = random.uniform();
    const helps = draw >= this.#simulation.riskRatio;
    if (!helps && draw < 1 - OPENED) return [];
    this.#messages.push({ time, helps });
    const rated = {
      kind: 'support',
      time,
      support,
      action: 'rated',
      helped: random.chance(helps ? 0.8 : 0.4),
    } as const;
    return [{ kind: 'support', time, support, action: 'opened' }, ...(random.chance(0.5) ? [rated] : [])];
  }

  /** Most lapses go unlogged, unless a message has just opened the app. */
  logged(from: number, until: number): Draft[] {
    const { clock, quitDay } = this.person;
    const smoked = this.cigarettes(from, until).flatMap((time): Draft[] => {
      const isLapse = clock.day(time) >= Number(quitDay);
      const usual = isLapse ? LOGGED.lapse : LOGGED.cigarette;
      const share = usual + (this.#openedBefore(time) ? this.#simulation.reportingBias * (1 - usual) : 0);
      return this.#random('log', time).chance(share)
        ? [{ kind: 'event', time, event: isLapse ? 'lapse' : 'smoke' }]
        : [];
    });
    const craved = this.#within(from, until, 'cravings').map(
      (time): Draft => ({
        kind: 'event',
        time,
        event: 'craving',
        level: 3 + this.#random('level', time).below(3),
      }),
    );
    return [...smoked, ...craved];
  }

  /** Nothing for a prompt that they ignore. */
  answer({ id, survey, due, since }: Asked, time: number, protocolVersion = 1): Draft[] {
    const random = this.#random('answer', survey, Math.floor(due / MINUTE));
    if (!random.chance(ANSWERED)) return [];
    const { follow_ups, surveys } = this.protocol;
    const smokedSince = (from: number, until = time): boolean => this.cigarettes(from, until).length > 0;
    const graceEnd = this.person.clock.instant(
      (Number(this.person.quitDay) + (follow_ups?.grace_days ?? 0)) * DAY,
    );
    const all: Answers = {
      ...feelings(random.chance(this.#simulation.strength) ? this.spellAt(time) : undefined, random),
      ...(since !== undefined && { smoked: smokedSince(since, due) }),
      ...(survey === follow_ups?.survey && {
        ...aids(random),
        smoked_7_days: smokedSince(time - 7 * DAY),
        smoked_since_grace: smokedSince(graceEnd),
        side_effects: false,
      }),
    };
    const answers = Object.fromEntries(
      (surveys[survey]?.items ?? []).flatMap((item) => (item.id in all ? [[item.id, all[item.id]]] : [])),
    );
    return [{ kind: 'answers', time, survey, answers, protocolVersion, prompt: id }];
  }
}
