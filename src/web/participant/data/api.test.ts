import { expect, onTestFinished, test, vi } from 'vitest';
import { call } from './api.ts';

test('after too many requests, the app asks nothing until the time that the server named', async () => {
  const refusal = { code: 'too-many', message: 'Too many requests.' };
  const fetching = vi
    .spyOn(globalThis, 'fetch')
    .mockImplementation(async () => Response.json({}))
    .mockResolvedValueOnce(Response.json(refusal, { status: 429, headers: { 'retry-after': '40' } }));
  const now = vi.spyOn(Date, 'now');
  onTestFinished(() => void vi.restoreAllMocks());
  for (const time of [0, 39_000]) {
    now.mockReturnValue(time);
    await expect(call('GET', 'me', {})).rejects.toMatchObject(refusal);
  }
  expect(fetching).toHaveBeenCalledTimes(1);
  now.mockReturnValue(40_000);
  expect((await call('GET', 'me', {})).ok).toBe(true);
});
