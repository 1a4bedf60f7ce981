import { MANAGERS, READERS } from './who.ts';

export const results = {
  'GET /api/studies/{study}/trial': READERS,
  'GET /api/studies/{study}/trial/effects': READERS,
  'PUT /api/studies/{study}/trial/stopped': MANAGERS,
  'POST /api/studies/{study}/trial/lock': ['admin'],
};
