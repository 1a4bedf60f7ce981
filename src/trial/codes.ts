// Both the phone and the server make these.

/** Crockford's base 32, which has no letters that look alike. */
export const CODE_DIGITS = '0123456789ABCDEFGHJKMNPQRSTVWXYZ';
export const CODE_LENGTH = 20;

function randomBytes(count: number): number[] {
  return [...crypto.getRandomValues(new Uint8Array(count))];
}

export function newCode(length = CODE_LENGTH): string {
  return randomBytes(length)
    .map((byte) => CODE_DIGITS[byte % CODE_DIGITS.length])
    .join('');
}

/** 32 random bytes in base64url. */
export function newToken(): string {
  return btoa(String.fromCharCode(...randomBytes(32)))
    .replaceAll('+', '-')
    .replaceAll('/', '_')
    .replaceAll('=', '');
}
