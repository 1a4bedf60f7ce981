// Which pages have been written, by the write-ahead log: sqlite.org/fileformat2.html#wal_file_format
import { closeSync, openSync, readSync, realpathSync } from 'node:fs';

const [LOG_HEADER, FRAME_HEADER] = [32, 24];

/**
 * Gives what reads on through the log of this database, whole commits at a time, until it has `enough` pages.
 * Fewer mean that it has reached the end. Call that within a transaction, so that nobody is writing.
 */
export function logReader(database: string): (enough: number) => number[] {
  let [place, salt]: [number, Buffer] = [LOG_HEADER, Buffer.alloc(0)];
  return (enough) => {
    // SQLite keeps it beside the file itself, where `database` is a link.
    const file = openSync(`${realpathSync(database)}-wal`, 'r');
    try {
      const [header, frame] = [Buffer.alloc(LOG_HEADER), Buffer.alloc(FRAME_HEADER)];
      readSync(file, header, 0, LOG_HEADER, 0);
      // A log that starts over has a new salt, and leaves old frames beyond its end.
      if (!salt.equals(header.subarray(16, 24))) [place, salt] = [LOG_HEADER, header.subarray(16, 24)];
      const pages: number[] = [];
      let committed = 0;
      for (let at = place; committed < enough; ) {
        if (readSync(file, frame, 0, FRAME_HEADER, at) < FRAME_HEADER) break;
        if (!salt.equals(frame.subarray(8, 16))) break;
        pages.push(frame.readUInt32BE(0));
        at += FRAME_HEADER + header.readUInt32BE(8);
        if (frame.readUInt32BE(4) > 0) [place, committed] = [at, pages.length];
      }
      return pages.slice(0, committed);
    } finally {
      closeSync(file);
    }
  };
}
