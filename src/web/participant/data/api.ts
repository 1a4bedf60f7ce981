import type { Problem } from '../../../server/contract.ts';

export type Method = 'GET' | 'POST' | 'PUT' | 'DELETE';

/** Its message is fit to show. */
export class ApiError extends Error {
  readonly code: Problem['code'] | 'unreachable';

  constructor(code: ApiError['code'], message: string) {
    super(message);
    this.code = code;
  }
}

export function hasCode(error: unknown, ...codes: ApiError['code'][]): error is ApiError {
  return error instanceof ApiError && codes.includes(error.code);
}

function unreachable(): never {
  throw new ApiError('unreachable', 'The study could not be reached. Check your connection and try again.');
}

export interface Call {
  token?: string;
  body?: unknown;
  /** For a download that may take minutes. */
  patient?: boolean;
}

const TIME_LIMIT_MS = 60_000;

export async function call(method: Method, path: string, { token, body, patient }: Call): Promise<Response> {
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
  // A proxy in front of the server has a size limit too, but its other answers say nothing of the study.
  if (response.status === 413) throw new ApiError('too-large', 'It is too large to send.');
  const problem = await bodyOf<Partial<Problem> | null>(response);
  if (!problem?.code || !problem.message) return unreachable();
  throw new ApiError(problem.code, problem.message);
}

export async function bodyOf<Body>(response: Response | Promise<Response>): Promise<Body> {
  return (await response).json().catch(unreachable);
}
