import { Readable } from 'node:stream';

type Pieces = AsyncIterable<string | Uint8Array>;

/** Sent as it is made. */
export function streamed(pieces: Pieces, headers: Record<string, string>): Response {
  return new Response(Readable.toWeb(Readable.from(pieces, { objectMode: false })) as ReadableStream, {
    headers,
  });
}

/** A file to save. */
export function download(pieces: Pieces, name: string, type: string): Response {
  return streamed(pieces, {
    'content-type': /zip|parquet/.test(type) ? type : `${type}; charset=utf-8`,
    'content-disposition': `attachment; filename="${name}"`,
  });
}
