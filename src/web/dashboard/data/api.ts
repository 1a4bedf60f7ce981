import type { Problem } from '../../../server/contract.ts';
import { ApiError, type Method } from '../../participant/data/api.ts';
import { signal } from '../../participant/ui/signal.ts';

export { ApiError, hasCode } from '../../participant/data/api.ts';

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
  // A proxy's own refusals are not JSON.
  const problem: Partial<Problem> | null = await response.json().catch(() => null);
  if (problem?.code === 'unauthorised') isSignedOut.set(true);
  if (problem?.code && problem.message) throw new ApiError(problem.code, problem.message);
  if (response.status === 413) throw new ApiError('too-large', 'It is too large to send.');
  return unreachable();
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

export function saveFile(content: Blob, name: string): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Saves what a route sends, under the name that it gives, or throws its refusal. */
export async function download(path: string): Promise<void> {
  const response = await request('GET', path);
  const [, name = 'download'] =
    /filename="(.+?)"/.exec(response.headers.get('content-disposition') ?? '') ?? [];
  saveFile(await response.blob().catch(unreachable), name);
}
