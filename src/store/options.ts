import { z } from 'zod';

/** Where a server's data is. `locate` checks the two addresses, since a message from here would show them. */
export const storeOptions = z.strictObject({
  /** The server's data folder. Beside PostgreSQL and a bucket, it holds only this machine's working files. */
  data: z.string().min(1).default('unlit-data'),
  /** A `postgres://` URL, or `sqlite`. By default UNLIT_DATABASE, or else SQLite. */
  database: z.coerce.string<string>().optional(),
  /** The URL of an S3-compatible bucket, or `folder`. By default UNLIT_OBJECTS, or else the data folder. */
  objects: z.coerce.string<string>().optional(),
});

export type Location = z.output<typeof storeOptions>;

export const dataOptions = storeOptions.extend({
  /** Needed only where the server has several. */
  study: z.string().optional(),
});

export const publicUrl = z
  .url({ protocol: /^https?$/, error: 'Give an address such as https://study.example.org' })
  .refine(
    (url) => URL.canParse(url) && new URL(url).pathname === '/',
    'The server needs a host of its own, with no path',
  )
  .transform((url) => new URL(url).origin);
