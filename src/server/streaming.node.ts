import { Readable } from 'node:stream';

/** A file to save, sent as it is made. */
export function download(pieces: AsyncIterable<string | Uint8Array>, name: string, type: string): Response {
  const body = Readable.toWeb(Readable.from(pieces, { objectMode: false })) as ReadableStream;
  const headers = {
    'content-type': /zip|parquet/.test(type) ? type : `${type}; charset=utf-8`,
    'content-disposition': `attachment; filename="${name}"`,
  };
  return new Response(body, { headers });
}
