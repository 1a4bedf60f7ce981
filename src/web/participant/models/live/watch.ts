import type { PhotoLabel } from '../../../../core/records.ts';
import type { Scorer } from '../../../../signals/photos/card.ts';
import { contextAt } from '../context.ts';
import { Engine } from '../engine.ts';
import { type ModelAccess, modelFiles, offered } from '../files.ts';
import type { Look } from '../worker/photos.ts';
import { blended } from './steady.ts';

export type Fault = 'refused' | 'no-camera' | 'camera-lost' | 'no-model';

export interface Watcher {
  video: HTMLVideoElement;
  /** These two are asked for each frame, so that a change needs no restart. */
  access(): ModelAccess;
  heatFor(): PhotoLabel;
  onLook(look: Look, outputs: Scorer['outputs']): void;
  onFault(fault: Fault): void;
}

const CAMERA: MediaStreamConstraints = {
  video: { facingMode: 'environment', width: 640, height: 480, frameRate: 30 },
};
/** One in the network and one waiting, so that the worker never idles and no backlog grows. */
const FRAMES_IN_HAND = 2;

async function openCamera({ video, onFault }: Watcher, signal: AbortSignal): Promise<void> {
  const stream = await navigator.mediaDevices.getUserMedia(CAMERA);
  const [track] = stream.getVideoTracks();
  // It may have been stopped while the browser was asking for permission.
  if (signal.aborted) return track.stop();
  signal.addEventListener('abort', () => {
    track.stop();
    video.srcObject = null;
  });
  track.onended = () => onFault('camera-lost');
  video.srcObject = stream;
  await video.play();
}

function lookAtFrames(
  watcher: Watcher,
  engine: Engine,
  outputs: Scorer['outputs'],
  signal: AbortSignal,
): void {
  let inHand = 0;
  let steady: Look | undefined;
  let lastAt = 0;
  const lookAtOne = async (): Promise<void> => {
    // A camera has no picture for a moment as the phone turns.
    const image = await createImageBitmap(watcher.video).catch(() => undefined);
    if (!image) return;
    const context = contextAt(watcher.access().state, Date.now());
    const look = await engine.run('look', { image, context, heatFor: watcher.heatFor() }, [image]);
    const now = performance.now();
    [steady, lastAt] = [blended(steady, look, now - lastAt), now];
    watcher.onLook(steady, outputs);
  };
  const onFrame = (): void => {
    if (signal.aborted) return;
    watcher.video.requestVideoFrameCallback(onFrame);
    if (inHand === FRAMES_IN_HAND) return;
    inHand++;
    lookAtOne()
      .catch(() => watcher.onFault('no-model'))
      .finally(() => inHand--);
  };
  onFrame();
}

/** Runs the photo model on the rear camera, until the first fault or until the result is called. */
export function watch(given: Watcher): () => void {
  const stopping = new AbortController();
  const { signal } = stopping;
  const watcher: Watcher = {
    ...given,
    onFault(fault) {
      if (signal.aborted) return;
      stopping.abort();
      given.onFault(fault);
    },
  };
  const engine = new Engine();
  signal.addEventListener('abort', () => engine.end());
  const camera = openCamera(watcher, signal).catch((error) =>
    watcher.onFault(error?.name === 'NotAllowedError' ? 'refused' : 'no-camera'),
  );
  const run = async (): Promise<void> => {
    const access = watcher.access();
    const files = await modelFiles(access, offered(access, 'photos').id, [
      'model.json',
      'model.onnx',
      'head.onnx',
    ]);
    const outputs = await engine.run('openPhotoModel', files);
    await camera;
    lookAtFrames(watcher, engine, outputs, signal);
  };
  run().catch(() => watcher.onFault('no-model'));
  return () => stopping.abort();
}
