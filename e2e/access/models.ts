import { MANAGERS, READERS } from './who.ts';

export const models = {
  'GET /api/studies/{study}/models': READERS,
  'GET /api/studies/{study}/models/{kind}/{version}/report': READERS,
  'DELETE /api/studies/{study}/models/{kind}/{version}': MANAGERS,
  'POST /api/studies/{study}/models/{kind}/activate': MANAGERS,
  'POST /api/studies/{study}/models/{kind}/rollback': MANAGERS,
  'GET /api/studies/{study}/calibration': READERS,
  'GET /api/studies/{study}/training': READERS,
  'POST /api/studies/{study}/training': MANAGERS,
  'POST /api/studies/{study}/training/{job}/cancel': MANAGERS,
};
