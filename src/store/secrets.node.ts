import { createHash, randomBytes } from 'node:crypto';

/** Crockford's base 32, which has no letters that look alike. */
const DIGITS = '0123456789ABCDEFGHJKMNPQRSTVWXYZ';
const CODE_LENGTH = 20;

export function newCode(length = CODE_LENGTH): string {
  return Array.from(randomBytes(length), (byte) => DIGITS[byte % DIGITS.length]).join('');
}

export function newToken(): string {
  return randomBytes(32).toString('base64url');
}

/** Every secret is 100 random bits or more, so a quick hash is enough. */
export function hashOf(secret: string): string {
  return createHash('sha256').update(secret).digest('hex');
}

/** The hash of a code as someone typed it, or undefined if it is not one. */
export function codeHash(typed: string): string | undefined {
  const code = typed.toUpperCase().replace(/[\s-]/g, '').replaceAll('O', '0').replace(/[IL]/g, '1');
  return new RegExp(`^[${DIGITS}]{${CODE_LENGTH}}$`).test(code) ? hashOf(code) : undefined;
}
