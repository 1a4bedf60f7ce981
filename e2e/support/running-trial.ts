import { DAY, HOUR, MINUTE } from '../../src/core/time.ts';
import { AIDS, answersTo, BASELINE, SMOKE } from './answers.mjs';
import { startStudy } from './server.ts';

/** A Monday morning. */
export const JOINED = Date.UTC(2025, 5, 2, 8);

/**
 * The trial template at 21:10 in London on the day after quitting, with every point that can be randomised. Each
 * person has logged a cigarette in the baseline, answered each outcome survey (the first two with yes), and rated each message.
 */
export async function runningTrial({
  people: count = 2,
  words = 'For my son',
  change = (text) => text,
} = {}) {
  const server = await startStudy({
    template: 'trial',
    change: (text) => change(text.replace(/alerts_per_day: \d+/, 'threshold: 0')),
    rateLimit: 1e6,
  });
  server.clock.set(JOINED);
  const people = [];
  for (let index = 0; index < count; index++) {
    const person = await server.join();
    await person.send(answersTo('baseline', { ...BASELINE, ...AIDS, my_reason: words }), SMOKE);
    people.push(person);
  }
  for (let hour = 0; hour <= 12; hour++) {
    server.clock.set(JOINED + 8 * DAY + hour * HOUR);
    await server.tick();
    server.clock.advance(MINUTE);
    for (const [index, person] of people.entries()) {
      const { prompts, support } = await person.refresh();
      const now = server.clock.now();
      const open = prompts.filter(
        ({ survey, due, expires }) => survey === 'outcome' && due <= now && now < expires,
      );
      await person.send(
        ...open.map(({ id }) =>
          answersTo('outcome', { smoked: hour < 4 || (hour + index) % 3 === 0 }, { prompt: id }),
        ),
        ...support.sent.map(({ id }) => ({ kind: 'support', action: 'rated', support: id, helped: true })),
      );
    }
  }
  server.clock.advance(9 * MINUTE);
  return { server, people };
}
