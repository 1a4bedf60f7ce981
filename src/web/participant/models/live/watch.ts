import { sum } from '../../../../core/numbers.ts';
import type { PhotoLabel } from '../../../../core/records.ts';
import type { Scorer } from '../../../../signals/photos/card.ts';
import { openCamera } from '../../device/camera.ts';
import { contextAt } from '../context.ts';
import { Engine } from '../engine.ts';
import { type ModelAccess, modelFiles, offered } from '../files.ts';
import type { Look } from '../worker/photos.ts';
import { blended } from './steady.ts';

const PICTURE = { width: 640, height: 480, frameRate: 30 };

export type Fault = 'refused' | 'no-camera' | 'camera-lost' | 'no-model';

export interface Watcher {
  video: HTMLVideoElement;
  /** These two are asked for each frame, so that a change needs no restart. */
  access(): ModelAccess;
  heatFor(): PhotoLabel;
  onLook(look: Look, outputs: Scorer['outputs']): void;
  onFault(fault: Fault): void;
}

/** A worker with the model open, and how many frames it has been given and not finished. */
interface Lane {
  engine: Engine;
  outputs: Scorer['outputs'];
  frames: number;
}

async function openLane(access: ModelAccess, signal: AbortSignal): Promise<Lane> {
  const files = await modelFiles(access, offered(access, 'photos').id, [
    'model.json',
    'model.onnx',
    'head.onnx',
  ]);
  signal.throwIfAborted();
  const engine = new Engine();
  signal.addEventListener('abort', () => engine.end());
  return { engine, outputs: await engine.run('openPhotoModel', files), frames: 0 };
}

function lookAtFrames(watcher: Watcher, lanes: Lane[], signal: AbortSignal): void {
  let steady: Look | undefined;
  let lastAt = 0;
  const lookAtOne = async ({ engine, outputs }: Lane): Promise<void> => {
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
    // One frame may wait, so that workers seldom idle and no backlog grows.
    if (sum(lanes.map(({ frames }) => frames)) > lanes.length) return;
    const lane = lanes.reduce((freest, own) => (own.frames < freest.frames ? own : freest));
    lane.frames++;
    lookAtOne(lane)
      .catch(() => watcher.onFault('no-model'))
      .finally(() => lane.frames--);
  };
  onFrame();
}

/** Runs the photo model on the rear camera, until the first fault or until the result is called. */
export function watch(given: Watcher): () => void {
  const stopping = new AbortController();
  const { signal } = stopping;
  const onFault = (fault: Fault): void => {
    if (signal.aborted) return;
    stopping.abort();
    given.onFault(fault);
  };
  const camera = openCamera(given.video, PICTURE, () => onFault('camera-lost'), signal).catch((error) =>
    onFault(error?.name === 'NotAllowedError' ? 'refused' : 'no-camera'),
  );
  const run = async (): Promise<void> => {
    const lanes = [await openLane(given.access(), signal)];
    await camera;
    lookAtFrames({ ...given, onFault }, lanes, signal);
    // A second worker takes alternate frames. Where it has no memory to start, the first goes on alone.
    if (navigator.hardwareConcurrency > 1)
      await openLane(given.access(), signal).then(
        (lane) => lanes.push(lane),
        () => undefined,
      );
  };
  run().catch(() => onFault('no-model'));
  return () => stopping.abort();
}
