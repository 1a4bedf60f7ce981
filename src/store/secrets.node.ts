import { createHash } from 'node:crypto';
import { CODE_DIGITS, CODE_LENGTH } from '../trial/codes.ts';

/** Every secret is 100 random bits or more, so a quick hash is enough. */
export function hashOf(secret: string): string {
  return createHash('sha256').update(secret).digest('hex');
}

/** The hash of a code as someone typed it, or undefined if it is not one. */
export function codeHash(typed: string): string | undefined {
  const code = typed.toUpperCase().replace(/[\s-]/g, '').replaceAll('O', '0').replace(/[IL]/g, '1');
  return new RegExp(`^[${CODE_DIGITS}]{${CODE_LENGTH}}$`).test(code) ? hashOf(code) : undefined;
}
