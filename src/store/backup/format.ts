// A backup is gzipped JSON Lines, inside age unless that was declined: a header, each table, each file, and an
// ending. A table is a line that names it, an array for each row, and a seal. A file has base64 strings for rows.
import { z } from 'zod';

export const BACKUP_FORMAT = 1;

const count = z.int().min(0);

export const header = z.object({
  unlit_backup: z.literal(BACKUP_FORMAT),
  id: z.string(),
  created: z.number(),
  release: z.string(),
  /** The database's format. */
  database: z.int().min(1),
});

/** Of a table's lines or a file's bytes. */
const seal = z.strictObject({ count, sha256: z.string() });

export const marker = z.union([
  z.strictObject({ table: z.string(), columns: z.array(z.string()) }),
  z.strictObject({ file: z.string().regex(/^(photos|models)(\/(?!\.\.?(\/|$))[^/\\\0]+){2,}$/) }),
  seal,
  z.strictObject({
    /** Of every line before it that is neither a row nor a piece of a file. */
    end: z.string(),
    /** With any from while the backup was being written. */
    tombstones: z.array(z.object({ mark: z.string().regex(/^[0-9a-f]{64}$/), time: count })),
  }),
]);

export type Header = z.output<typeof header>;
export type Seal = z.output<typeof seal>;
export type Marker = z.output<typeof marker>;

/** What a backup holds, once all of it has been checked. */
export interface Contents {
  created: number;
  /** The version of Unlit that wrote it. */
  release: string;
  databaseFormat: number;
  /** The rows of each table. */
  rows: Record<string, number>;
  files: number;
}
