import { ANYONE, MANAGERS, READERS, STAFF } from './who.ts';

export const accounts = {
  'POST /api/staff/link': ANYONE,
  'PUT /api/staff/link': ANYONE,
  'POST /api/staff/session': ANYONE,
  'DELETE /api/staff/session': ANYONE,
  'GET /api/staff/me': STAFF,
  'PUT /api/staff/me/password': STAFF,
  'GET /api/staff/me/push': STAFF,
  'PUT /api/staff/me/push': STAFF,
  'POST /api/staff/me/push/stop': STAFF,
  'GET /api/staff': ['admin'],
  'POST /api/staff': ['admin'],
  'PUT /api/staff': ['admin'],
  'POST /api/staff/password-link': ['admin'],
  'POST /api/studies': ['admin'],
  'GET /api/studies/{study}': READERS,
  'GET /api/studies/{study}/protocol': READERS,
  'GET /api/studies/{study}/protocol/{version}': READERS,
  'PUT /api/studies/{study}/protocol': MANAGERS,
  'GET /api/audit/page': ['admin'],
};
