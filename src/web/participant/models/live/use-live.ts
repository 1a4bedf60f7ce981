import { type RefObject, useEffect, useRef, useState, useSyncExternalStore } from 'react';
import type { PhotoLabel } from '../../../../core/records.ts';
import type { Scorer } from '../../../../signals/photos/card.ts';
import { tintOf } from '../../../../signals/photos/heat.ts';
import type { ModelAccess } from '../files.ts';
import type { Look } from '../worker/photos.ts';
import { type Fault, watch } from './watch.ts';

export interface Live {
  video: RefObject<HTMLVideoElement | null>;
  heat: RefObject<HTMLCanvasElement | null>;
  /** Undefined until the first frame has been through the model. */
  seen: { look: Look; outputs: Scorer['outputs'] } | undefined;
}

/** The heat map follows every frame, and words and numbers change no more often than this. */
const READING_MS = 400;
/** In log-odds. A scene in which nothing stands out stays faint. */
const FULL_HEAT = 0.1;

function paint(canvas: HTMLCanvasElement, heat: Float32Array): void {
  const side = Math.sqrt(heat.length);
  if (canvas.width !== side) Object.assign(canvas, { width: side, height: side });
  canvas
    .getContext('2d')
    ?.putImageData(new ImageData(new Uint8ClampedArray(tintOf(heat, FULL_HEAT)), side), 0, 0);
}

function onVisibility(changed: () => void): () => void {
  document.addEventListener('visibilitychange', changed);
  return () => document.removeEventListener('visibilitychange', changed);
}

/** Runs the camera and the model while `wanted`, and never while the page is hidden. */
export function useLive(
  access: ModelAccess,
  heatFor: PhotoLabel,
  wanted: boolean,
  onFault: (fault: Fault) => void,
): Live {
  const video = useRef<HTMLVideoElement>(null);
  const heat = useRef<HTMLCanvasElement>(null);
  const [seen, setSeen] = useState<Live['seen']>();
  const visible = useSyncExternalStore(onVisibility, () => document.visibilityState === 'visible');
  const latest = useRef({ access, heatFor, onFault });
  useEffect(() => {
    latest.current = { access, heatFor, onFault };
  });

  useEffect(() => {
    if (!wanted || !visible || !video.current) return undefined;
    let nextReading = 0;
    const stop = watch({
      video: video.current,
      access: () => latest.current.access,
      heatFor: () => latest.current.heatFor,
      onFault: (fault) => latest.current.onFault(fault),
      onLook(look, outputs) {
        if (heat.current) paint(heat.current, look.heat);
        if (performance.now() < nextReading) return;
        nextReading = performance.now() + READING_MS;
        setSeen({ look, outputs });
      },
    });
    return () => {
      stop();
      setSeen(undefined);
    };
  }, [wanted, visible]);
  return { video, heat, seen };
}
