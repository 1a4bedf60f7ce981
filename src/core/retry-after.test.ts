import { expect, test } from 'vitest';
import { retryAfter } from './retry-after.ts';

const date = 'Fri, 31 Dec 1999 23:58:00 GMT';

test.each([
  [{ 'retry-after': '120' }, 120_000],
  [{ 'retry-after': 'Fri, 31 Dec 1999 23:59:59 GMT', date }, 119_000],
  [{ 'retry-after': 'Fri, 31 Dec 1999 23:59:59 GMT' }, 0],
  [{ 'retry-after': 'soon', date }, 0],
  [{}, 0],
])('%j asks for %i ms', (headers, wait) => {
  expect(retryAfter(new Headers(headers))).toBe(wait);
});
