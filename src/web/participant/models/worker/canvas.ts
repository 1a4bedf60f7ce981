import { SIDE } from '../../../../signals/photos/backbones/backbone.ts';
import type { Picture } from '../../../../signals/photos/squash.ts';

type Pen = OffscreenCanvasRenderingContext2D;

let squarePen: Pen | undefined;

export function penFor(width: number, height: number): Pen {
  const pen = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
  if (!pen) throw new Error('There is no memory left for the photo.');
  pen.fillStyle = 'white';
  pen.imageSmoothingQuality = 'high';
  return pen;
}

/** Draws on white, as the CLI does with a transparent photo. */
export function draw(pen: Pen, image: CanvasImageSource, top: number, width: number, height: number): void {
  pen.fillRect(0, 0, pen.canvas.width, pen.canvas.height);
  pen.drawImage(image, 0, top, width, height);
}

/** Squashes by the browser's own quick scaling, and closes the frame. */
export function drawnSquare(frame: ImageBitmap | VideoFrame): Picture {
  squarePen ??= penFor(SIDE, SIDE);
  draw(squarePen, frame, 0, SIDE, SIDE);
  frame.close();
  return squarePen.getImageData(0, 0, SIDE, SIDE);
}
