import { SIDE } from '../../../../signals/photos/backbones/backbone.ts';
import { jpegBlock, mergeBlocks, type Picture, squash } from '../../../../signals/photos/squash.ts';

/** A photo is read in bands of this many rows: iOS allows no canvas as large as its camera's photos. */
const BAND = 256;

type Pen = OffscreenCanvasRenderingContext2D;

let framePen: Pen | undefined;

export function penFor(width: number, height: number): Pen {
  const pen = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
  if (!pen) throw new Error('There is no memory left for the photo.');
  pen.fillStyle = 'white';
  pen.imageSmoothingQuality = 'high';
  return pen;
}

/** Draws on white, as the CLI does with a transparent photo. */
export function draw(pen: Pen, image: ImageBitmap, top: number, width: number, height: number): void {
  pen.fillRect(0, 0, pen.canvas.width, pen.canvas.height);
  pen.drawImage(image, 0, top, width, height);
}

function rgbOf({ data }: Picture): Uint8Array {
  const rgb = new Uint8Array((3 * data.length) / 4);
  for (let from = 0, to = 0; from < data.length; from++) if (from % 4 < 3) rgb[to++] = data[from];
  return rgb;
}

async function isJpeg(photo: Blob): Promise<boolean> {
  const [first, second] = new Uint8Array(await photo.slice(0, 2).arrayBuffer());
  return first === 0xff && second === 0xd8;
}

/** Interleaved RGB of the upright photo, squashed as the CLI does it. */
export async function stillPixels(photo: Blob): Promise<Uint8Array> {
  const image = await createImageBitmap(photo);
  const block = (await isJpeg(photo)) ? jpegBlock(image, SIDE) : 1;
  const [width, height] = [image.width, image.height].map((length) => Math.floor(length / block));
  const data = new Uint8ClampedArray(4 * width * height);
  const pen = penFor(image.width, BAND);
  for (let top = 0; top < image.height; top += BAND) {
    draw(pen, image, -top, image.width, image.height);
    const band = pen.getImageData(0, 0, image.width, Math.min(BAND, image.height - top));
    data.set(mergeBlocks(band, block).data, (4 * width * top) / block);
  }
  image.close();
  return rgbOf(squash({ width, height, data }, SIDE));
}

/** The same for a camera's frame, by the browser's own quicker scaling. */
export function framePixels(frame: ImageBitmap): Uint8Array {
  framePen ??= penFor(SIDE, SIDE);
  draw(framePen, frame, 0, SIDE, SIDE);
  frame.close();
  return rgbOf(framePen.getImageData(0, 0, SIDE, SIDE));
}
