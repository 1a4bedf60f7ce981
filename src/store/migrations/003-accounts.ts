import type { Kysely } from 'kysely';
import { createTables, type Definitions } from './define.ts';

// The first three are Better Auth's, with its column names and its dates as text.
const TABLES: Definitions = {
  accounts: [
    'id',
    'id:text name:text email:text emailVerified:int image:text? createdAt:text updatedAt:text',
  ],
  credentials: [
    'id',
    `id:text userId:text accountId:text providerId:text password:text? accessToken:text? refreshToken:text?
    idToken:text? accessTokenExpiresAt:text? refreshTokenExpiresAt:text? scope:text? createdAt:text updatedAt:text`,
  ],
  sessions: [
    'id',
    'id:text userId:text token:text expiresAt:text ipAddress:text? userAgent:text? createdAt:text updatedAt:text',
  ],
  staff_links: ['hash', 'hash:text kind:text name:text issuer:text expires:time?'],
  protocol_texts: ['study', 'study:text text:text'],
};

const INDEXES = [
  'accounts email unique',
  'credentials userId unique',
  'sessions token unique',
  'audit study time',
  'audit actor time',
];

export async function up(db: Kysely<unknown>): Promise<void> {
  await createTables(db, TABLES, INDEXES);
}
