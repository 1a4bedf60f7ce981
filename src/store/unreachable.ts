import { UnlitError } from '../core/errors.ts';

export class Unreachable extends UnlitError {}

/** PostgreSQL's codes for a lost connection, a shutdown, a lack of room and a long wait, then SQLite's, and then the system's. */
const CODES =
  /^(08|53|57P|55P03|25P03|SQLITE_(FULL|IOERR|BUSY)|E(NOSPC|DQUOT|FBIG|CONN|PIPE|TIMEDOUT|NOTFOUND|AI_AGAIN|HOSTUNREACH|NETUNREACH))/;
/** The driver gives these no code. */
const MESSAGES = /^(Connection terminated|timeout exceeded when trying to connect|Client .* not queryable)/;

/** Whether the disk, the database or the object store is at fault, so that the same request may work later. */
export function isUnreachable(error: Error & { code?: unknown }): boolean {
  return error instanceof Unreachable || CODES.test(String(error.code)) || MESSAGES.test(error.message);
}
