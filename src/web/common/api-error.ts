import type { Problem } from '../../server/contract.ts';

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

/** Undefined where something else answered in the server's place, such as a proxy or a network's sign-in page. */
export async function refusalIn(response: Response): Promise<ApiError | undefined> {
  const problem: Partial<Problem> | null = await response.json().catch(() => null);
  if (problem?.code && problem.message) return new ApiError(problem.code, problem.message);
  // A proxy has a size limit too.
  return response.status === 413 ? new ApiError('too-large', 'It is too large to send.') : undefined;
}
