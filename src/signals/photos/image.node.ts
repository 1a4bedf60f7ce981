import { readFile, stat } from 'node:fs/promises';
import { createRequire } from 'node:module';
import sharp, { type Sharp } from 'sharp';
import { messageOf } from '../../core/errors.ts';
import { tintOf } from './heat.ts';

/** The largest phone cameras take 200 million, but store 50 million or fewer by default. */
const MOST_PIXELS = 120e6;
const MOST_BYTES = 100e6;
// Many phones write JPEGs with harmless warnings.
const READING = { limitInputPixels: MOST_PIXELS, failOn: 'error', autoOrient: true } as const;

type HeicDecoder = (input: {
  buffer: Uint8Array;
}) => Promise<{ width: number; height: number; data: Uint8ClampedArray }>;

// Each photo is read once, and whole processes already fill the cores.
sharp.cache(false);
sharp.concurrency(1);
// A drawing is no photo, and could pull in other files.
sharp.block({ operation: ['VipsForeignLoadSvg'] });

/** sharp reads a HEIC file's header, and so applies the pixel limit, but cannot decode it. */
async function decodeHeic(buffer: Buffer): Promise<Sharp> {
  const decode: HeicDecoder = createRequire(import.meta.url)('heic-decode');
  const { width, height, data } = await decode({ buffer });
  return sharp(data, { raw: { width, height, channels: 4 } });
}

function reasonFor(error: unknown): string {
  if ((error as NodeJS.ErrnoException).code === 'ENOENT') return 'the file is missing';
  const [message] = messageOf(error).split('\n');
  return message.includes('pixel limit')
    ? 'it is past the limit of 120 million pixels'
    : `it cannot be read: ${message}`;
}

/** Opens a photo upright, in sRGB and on white, for `finish`. A failure's message says why, briefly. */
export async function withPhoto<T>(path: string, finish: (image: Sharp) => Promise<T>): Promise<T> {
  const run = (image: Sharp): Promise<T> =>
    finish(image.flatten({ background: 'white' }).toColourspace('srgb'));
  try {
    const found = await stat(path);
    if (!found.isFile() || found.size > MOST_BYTES)
      throw new Error('it is not a file within the limit of 100 MB');
    const buffer = await readFile(path);
    const isHeic =
      buffer.toString('latin1', 4, 8) === 'ftyp' &&
      (await sharp(buffer, READING).metadata()).compression === 'hevc';
    return await run(isHeic ? await decodeHeic(buffer) : sharp(buffer, READING));
  } catch (error) {
    throw new Error(reasonFor(error));
  }
}

/** Interleaved RGB bytes of the photo squashed to a square. */
export function squashed(path: string, side: number): Promise<Uint8Array> {
  return withPhoto(path, (image) =>
    image.resize(side, side, { fit: 'fill', kernel: 'cubic' }).raw().toBuffer(),
  );
}

export function thumbnail(path: string): Promise<Uint8Array> {
  return withPhoto(path, (image) => image.resize(160, 160).jpeg().toBuffer());
}

/** The photo, without its metadata, tinted red where `heat` (a square grid) is positive and blue where negative. */
export function withHeat(path: string, heat: Float32Array): Promise<Uint8Array> {
  const side = Math.sqrt(heat.length);
  const tint = tintOf(heat, 1e-9);
  return withPhoto(path, async (image) => {
    const { data, info } = await image
      .resize(640, 640, { fit: 'inside' })
      .png()
      .toBuffer({ resolveWithObject: true });
    const overlay = await sharp(tint, { raw: { width: side, height: side, channels: 4 } })
      .resize(info.width, info.height, { fit: 'fill' })
      .png()
      .toBuffer();
    return sharp(data)
      .composite([{ input: overlay }])
      .jpeg()
      .toBuffer();
  });
}
