import { retryAfter } from '../../../core/retry-after.ts';
import { MINUTE } from '../../../core/time.ts';
import { ApiError, type Method, refusalIn } from '../../common/api-error.ts';

function unreachable(): never {
  throw new ApiError('unreachable', 'The study could not be reached. Check your connection and try again.');
}

export interface Call {
  token?: string;
  body?: unknown;
  /** For a download that may take minutes. */
  patient?: boolean;
}

const TIME_LIMIT_MS = MINUTE;
/** However long a proxy asks for, prompts must not stop for longer. */
const LONGEST_WAIT_MS = 5 * MINUTE;

/** After too many requests, none is made until the time that the server named. */
let resting: { until: number; refusal: ApiError | undefined } | undefined;

export async function call(method: Method, path: string, { token, body, patient }: Call): Promise<Response> {
  if (resting && Date.now() < resting.until) throw resting.refusal ?? unreachable();
  const response = await fetch(`/api/${path}`, {
    method,
    headers: {
      ...(token && { authorization: `Bearer ${token}` }),
      ...(body !== undefined && { 'content-type': 'application/json' }),
    },
    body: JSON.stringify(body),
    cache: 'no-store',
    signal: patient ? undefined : AbortSignal.timeout(TIME_LIMIT_MS),
  }).catch(unreachable);
  if (response.ok) return response;
  const refusal = await refusalIn(response);
  if (response.status === 429)
    resting = { until: Date.now() + Math.min(retryAfter(response.headers), LONGEST_WAIT_MS), refusal };
  throw refusal ?? unreachable();
}

export async function bodyOf<Body>(response: Response | Promise<Response>): Promise<Body> {
  return (await response).json().catch(unreachable);
}
