import { ApiError, hasCode, type Method, refusalIn } from '../../common/api-error.ts';
import { signal } from '../../common/signal.ts';

/** Rises whenever what the server holds may have changed, so that everything on show is read again. */
export const revision = signal(0);

export const isSignedOut = signal(false);

export function reloadAll(): void {
  revision.set(revision.get() + 1);
}

function unreachable(): never {
  throw new ApiError('unreachable', 'The server could not be reached. Check your connection and try again.');
}

/** A `Blob` or `File` is sent as it is, and any other body as JSON. A failure's message is fit to show. */
export async function request(
  method: Method,
  path: string,
  body?: unknown,
  stop?: AbortSignal,
): Promise<Response> {
  const content =
    body === undefined || body instanceof Blob
      ? { body }
      : { body: JSON.stringify(body), headers: { 'content-type': 'application/json' } };
  const response = await fetch(path, { method, signal: stop, ...content }).catch(unreachable);
  if (response.ok) return response;
  const refusal = await refusalIn(response);
  if (hasCode(refusal, 'unauthorised')) isSignedOut.set(true);
  throw refusal ?? unreachable();
}

/** For a request that changes nothing. */
export async function ask<Result>(...parts: Parameters<typeof request>): Promise<Result> {
  const response = await request(...parts);
  return response.status === 204 ? (undefined as Result) : response.json().catch(unreachable);
}

function change(method: Method) {
  return <Result = void>(path: string, body?: unknown): Promise<Result> =>
    ask<Result>(method, path, body).finally(reloadAll);
}

export const post = change('POST');
export const put = change('PUT');
export const remove = change('DELETE');
