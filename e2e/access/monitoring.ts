import { MANAGERS, READERS } from './who.ts';

const ONE = '/api/studies/{study}/participants/{participant}';

export const monitoring = {
  'GET /api/studies/{study}/today': READERS,
  'GET /api/studies/{study}/roster': READERS,
  'GET /api/studies/{study}/tables': READERS,
  'GET /api/studies/{study}/export': READERS,
  [`GET ${ONE}/overview`]: MANAGERS,
  [`GET ${ONE}/timeline`]: MANAGERS,
  [`POST ${ONE}/alerts/{alert}/acknowledge`]: MANAGERS,
  [`POST ${ONE}/observations`]: MANAGERS,
  [`POST ${ONE}/observations/{observation}/corrections`]: MANAGERS,
};
