import { expect, test } from 'vitest';
import { momentOf } from './moment.ts';

const local = (text) => new Date(`2025-05-${text}`).getTime();

test.each([
  [null, 'smoke', '08T09:00', '08T10:00', 'preparing'],
  ['2025-05-08', 'smoke', '07T22:00', '07T23:59', 'preparing'],
  // The last cigarette before the quit date is no lapse.
  ['2025-05-08', 'smoke', '07T23:50', '08T00:10', 'first_days'],
  ['2025-05-08', 'craving', '09T09:00', '09T10:00', 'first_days'],
  ['2025-05-08', 'lapse', '20T09:00', '21T08:59', 'after_lapse'],
  ['2025-05-08', 'lapse', '20T09:00', '21T09:01', 'staying_quit'],
])('quitting on %s, with a %s at %s, the stage at %s is %s', (quitDate, event, time, now, stage) => {
  const state = { settings: { quitDate }, baseline: null, events: [{ event, time: local(time) }] };
  expect(momentOf(state, local(now))).toMatchObject({ stage, baseline: {}, recent: [] });
});
