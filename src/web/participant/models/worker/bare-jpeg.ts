import { draw, penFor } from './canvas.ts';

declare const FileReaderSync: new () => { readAsDataURL(blob: Blob): string };

const LONGEST_SIDE = 1024;
const QUALITY = 0.9;

/** Only pixels pass through a canvas, so the place, time and camera in the photo's metadata are left behind. */
export async function bareJpeg(photo: Blob): Promise<string> {
  const image = await createImageBitmap(photo);
  const scale = Math.min(1, LONGEST_SIDE / Math.max(image.width, image.height));
  const [width, height] = [image.width, image.height].map((length) =>
    Math.max(1, Math.round(scale * length)),
  );
  const pen = penFor(width, height);
  draw(pen, image, 0, width, height);
  image.close();
  const jpeg = await pen.canvas.convertToBlob({ type: 'image/jpeg', quality: QUALITY });
  return new FileReaderSync().readAsDataURL(jpeg).split(',')[1];
}
