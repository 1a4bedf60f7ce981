/** Real tables pack some 10 to 50 times, and deflate at its best about 1,000. */
const MOST_RATIO = 250;
const HARMLESS_BYTES = 500e3;

/** Refuses what would unpack to far more than any real file does, as soon as that shows. */
export function checkPacking(packed: number, unpacked: number, harmless = HARMLESS_BYTES): void {
  if (unpacked > harmless && unpacked > MOST_RATIO * packed)
    throw new Error(`it unpacks past the limit of ${MOST_RATIO} times its size`);
}
