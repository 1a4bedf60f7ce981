import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { UnlitError } from '../core/errors.ts';
import type { Problem } from './contract.ts';

const STATUSES: Record<Problem['code'], ContentfulStatusCode> = {
  'bad-request': 400,
  unauthorised: 401,
  forbidden: 403,
  'not-found': 404,
  'invitation-used': 409,
  conflict: 409,
  withdrawn: 410,
  'too-large': 413,
  'not-eligible': 422,
  'too-many': 429,
  failed: 500,
};

/** A request that the server turns down. Its message is fit to show. */
export class Refusal extends Error {
  readonly code: Problem['code'];
  readonly status: ContentfulStatusCode;
  /** Milliseconds until the same request may succeed, where that is known. */
  readonly wait: number | undefined;

  constructor(code: Problem['code'], message: string, wait?: number) {
    super(message);
    this.code = code;
    this.wait = wait;
    this.status = STATUSES[code];
  }
}

/** Rethrows a problem of the user's making as a refusal. A path on the server and a command's flag are left out. */
export function refuseIfTheirs(error: unknown): never {
  if (!(error instanceof UnlitError) || ['failed', 'interrupted', 'bad-output'].includes(error.code))
    throw error;
  const place = error.place && { ...error.place, file: error.place.file.replace(/^.*[/\\]/, '') };
  throw new Refusal('bad-request', (place ? error.at(place) : error).message.replace(/ \(--[a-z-]+\)/, ''));
}

export function firstIssue({
  issues: [issue],
}: {
  issues: { path: PropertyKey[]; message: string }[];
}): string {
  return `${[issue.path.join('.'), issue.message].filter(Boolean).join(': ').slice(0, 200)}.`;
}
