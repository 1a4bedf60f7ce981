// Writes one export to stdout. In a process of its own it reads one moment, and delays no request.

import { Readable } from 'node:stream';
import { json } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import type { ReadableStream } from 'node:stream/web';
import { makeZip } from 'client-zip';
import { messageOf } from '../../../core/errors.ts';
import type { Files } from '../../../core/output.node.ts';
import { sheetParquet } from '../../../store/export/parquet.node.ts';
import { type Sheet, sheetsOf } from '../../../store/export/sheets.node.ts';
import { sourceFor } from '../../../store/export/source.ts';
import { studyFiles } from '../../../store/export/writing.node.ts';
import { peopleIn } from '../../../store/participants.ts';
import { inSnapshot, type Store, withStore } from '../../../store/store.node.ts';
import type { Order } from './child.node.ts';

function* zipEntries(files: Files, { study, now }: Order) {
  for (const [name, content] of Object.entries(files))
    if (content !== null)
      yield {
        name: `${study}/${name}`,
        input: Readable.from(content, { objectMode: false }),
        lastModified: now,
        mode: 0o600,
      };
}

async function contentOf(store: Store, order: Order): Promise<AsyncIterable<Uint8Array>> {
  const { study, blinded, table, format, now } = order;
  const people = await peopleIn(store.db, study);
  if (table === undefined)
    return makeZip(
      zipEntries(await studyFiles(store, study, people, blinded, { format, now }), order),
    ) as ReadableStream;
  const sheets = await sheetsOf(await sourceFor(store, study, blinded), people, now);
  return sheetParquet(store, sheets.get(table) as Sheet);
}

const order = (await json(process.stdin)) as Order;
await withStore(order.location, (store) =>
  inSnapshot(store, async (snapshot) => pipeline(await contentOf(snapshot, order), process.stdout)),
).catch((error: unknown) => {
  process.stderr.write(messageOf(error));
  process.exitCode = 1;
});
