// A still photo, upright and squashed as the CLI does it.
import { SIDE } from '../../../../signals/photos/backbones/backbone.ts';
import { jpegBlock, mergeBlocks, type Picture, squash } from '../../../../signals/photos/squash.ts';
import { draw, drawnSquare, penFor } from './canvas.ts';

type Size = Omit<Picture, 'data'>;
/** The photo's EXIF orientation, which TypeScript's types lack. */
type TurnedFrame = VideoFrame & { rotation: number; flip: boolean };

/** A photo is read in bands of this many rows: iOS allows no canvas as large as its camera's photos. */
const BAND = 256;
/** The markers of a baseline, an extended and a progressive JPEG's frame header. */
const FRAME_HEADERS = [0xffc0, 0xffc1, 0xffc2];

/** Chromium reduces a JPEG while decoding it, as sharp does. It alone has `userAgentData`. */
const DECODES_LIKE_SHARP =
  'userAgentData' in navigator && 'ImageDecoder' in self && 'rotation' in VideoFrame.prototype;

/** The size as stored, before any turning. Undefined for anything but a JPEG. */
function jpegSize(file: DataView): Size | undefined {
  if (file.byteLength < 2 || file.getUint16(0) !== 0xffd8) return undefined;
  for (let at = 2; at + 9 <= file.byteLength; at += 2 + file.getUint16(at + 2)) {
    if (FRAME_HEADERS.includes(file.getUint16(at)))
      return { height: file.getUint16(at + 5), width: file.getUint16(at + 7) };
  }
  return undefined;
}

function blank({ width, height }: Size, block: number): Picture {
  const [across, down] = [width, height].map((length) => Math.floor(length / block));
  return { width: across, height: down, data: new Uint8ClampedArray(4 * across * down) };
}

/** Each step in the CLI's order: reduce, squash, and only then turn. */
async function byDecoder(data: ArrayBuffer, size: Size): Promise<Picture> {
  const block = jpegBlock(size, SIDE);
  const [desiredWidth, desiredHeight] = [size.width, size.height].map((length) => Math.ceil(length / block));
  const decoder = new ImageDecoder({ type: 'image/jpeg', data, desiredWidth, desiredHeight });
  const frame = (await decoder.decode()).image as TurnedFrame;
  try {
    // A small JPEG may come as YUV, whose colours would be converted otherwise than by sharp.
    if (frame.codedWidth !== desiredWidth || !/RGB|BGR/.test(frame.format ?? ''))
      throw new Error('The decoder chose another size or format.');
    const picture = blank(size, block);
    const rect = { x: 0, y: 0, width: picture.width, height: picture.height };
    await frame.copyTo(picture.data, { rect, format: 'RGBX', colorSpace: 'srgb' });
    const { rotation, flip } = frame;
    const square = {
      format: 'RGBX',
      codedWidth: SIDE,
      codedHeight: SIDE,
      timestamp: 0,
      rotation,
      flip,
    } as const;
    return drawnSquare(new VideoFrame(squash(picture, SIDE).data, square));
  } finally {
    frame.close();
    decoder.close();
  }
}

/** Means of blocks stand in for the reduced decoding of a large JPEG, to within a few levels of 255. */
async function byCanvas(photo: Blob, isJpeg: boolean): Promise<Picture> {
  const image = await createImageBitmap(photo);
  const block = isJpeg ? jpegBlock(image, SIDE) : 1;
  const picture = blank(image, block);
  const pen = penFor(image.width, BAND);
  for (let top = 0; top < image.height; top += BAND) {
    draw(pen, image, -top, image.width, image.height);
    const band = pen.getImageData(0, 0, image.width, Math.min(BAND, image.height - top));
    picture.data.set(mergeBlocks(band, block).data, (4 * picture.width * top) / block);
  }
  image.close();
  return squash(picture, SIDE);
}

export async function stillSquare(photo: Blob): Promise<Picture> {
  const data = await photo.arrayBuffer();
  const size = jpegSize(new DataView(data));
  if (size && DECODES_LIKE_SHARP) return byDecoder(data, size).catch(() => byCanvas(photo, true));
  return byCanvas(photo, size !== undefined);
}
