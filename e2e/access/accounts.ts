import { READERS, STAFF } from './who.ts';

export const accounts = {
  'GET /api/staff/me': STAFF,
  'GET /api/studies/{study}': READERS,
};
