import { Readable } from 'node:stream';
import { AwsClient } from 'aws4fetch';
import { DomUtils, parseDocument } from 'htmlparser2';
import { messageOf, UnlitError } from '../core/errors.ts';
import { SECOND } from '../core/time.ts';
import { type Blobs, partsOf } from './blobs.node.ts';
import { Unreachable } from './unreachable.ts';

const PATIENCE = 10 * SECOND;
/** Bytes a millisecond that an upload must manage. */
const SLOWEST = 200;
const REMOVALS_AT_ONCE = 16;

type Nodes = Parameters<typeof DomUtils.getElementsByTagName>[1];

function textIn(nodes: Nodes, tag: string): string {
  return DomUtils.textContent(DomUtils.getElementsByTagName(tag, nodes, true, 1));
}

/** `address` is like `https://key:secret@host/bucket?region=eu-west-2`. The bucket may instead be in the host. */
export function bucketBlobs(address: string): Blobs {
  const { origin, host, pathname, username, password, searchParams } = new URL(address);
  const base = origin + pathname.replace(/\/$/, '');
  if (!username || !password)
    throw new UnlitError(
      'usage',
      'The bucket’s address has no key.',
      'Write it as https://key:secret@host/bucket.',
    );
  const client = new AwsClient({
    accessKeyId: decodeURIComponent(username),
    secretAccessKey: decodeURIComponent(password),
    region: searchParams.get('region') ?? undefined,
    service: 's3',
  });
  const failure = (cause: string): Unreachable =>
    new Unreachable(
      'failed',
      `The object store at ${host} cannot be used (${cause}).`,
      'Try again, or check that it runs and that its bucket and key are right.',
    );

  /** Undefined for a key that is not there. */
  async function send(method: string, path: string, body?: Uint8Array | Blob): Promise<Response | undefined> {
    const size = body instanceof Blob ? body.size : (body?.length ?? 0);
    const waiting = new AbortController();
    const timer = setTimeout(() => waiting.abort(new Error('no answer in time')), PATIENCE + size / SLOWEST);
    try {
      const { url, headers } = await client.sign(base + path, { method });
      const { signal } = waiting;
      const response = await fetch(url, {
        method,
        headers,
        body: body as BodyInit,
        signal,
        redirect: 'error',
      });
      if (response.ok) return response;
      const code = textIn(parseDocument(await response.text(), { xmlMode: true }), 'Code');
      if (code === 'NoSuchKey' && method !== 'PUT') return undefined;
      throw new Error(`${response.status} ${code}`.trim());
    } catch (error) {
      throw failure(messageOf((error as Error).cause ?? error));
    } finally {
      clearTimeout(timer);
    }
  }
  const pathOf = (key: string): string => `/${partsOf(key).map(encodeURIComponent).join('/')}`;
  const write = async (method: string, key: string, body?: Uint8Array | Blob): Promise<void> => {
    await (await send(method, pathOf(key), body))?.arrayBuffer();
  };

  async function* pages(prefix: string): AsyncGenerator<{ key: string; size: number }[]> {
    const query = `?list-type=2&prefix=${encodeURIComponent(`${partsOf(prefix).join('/')}/`)}`;
    let token = '';
    do {
      const response = await send(
        'GET',
        query + (token && `&continuation-token=${encodeURIComponent(token)}`),
      );
      const page = parseDocument((await response?.text()) ?? '', { xmlMode: true });
      // Taking some other page for an empty list would leave an erased person's photos.
      if (!textIn(page, 'IsTruncated')) throw failure('this is not the address of a bucket');
      yield DomUtils.getElementsByTagName('Contents', page).map((entry) => ({
        key: textIn(entry, 'Key'),
        size: Number(textIn(entry, 'Size')),
      }));
      token = textIn(page, 'IsTruncated') === 'true' ? textIn(page, 'NextContinuationToken') : '';
    } while (token);
  }

  return {
    put: (key, content) => write('PUT', key, content),
    async get(key) {
      const response = await send('GET', pathOf(key));
      return response && Readable.from(response.body ?? [], { objectMode: false });
    },
    async *list(prefix) {
      for await (const page of pages(prefix)) yield* page;
    },
    async remove(prefix) {
      if (!prefix.endsWith('/')) return write('DELETE', prefix);
      for await (const page of pages(prefix))
        while (page.length > 0)
          await Promise.all(page.splice(0, REMOVALS_AT_ONCE).map(({ key }) => write('DELETE', key)));
    },
  };
}
