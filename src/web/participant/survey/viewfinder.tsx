import { type ReactNode, useEffect, useRef, useState } from 'react';
import { openCamera } from '../device/camera.ts';
import { isVisible } from '../device/platform.ts';

export async function frameOf(video: HTMLVideoElement): Promise<Blob> {
  const canvas = Object.assign(document.createElement('canvas'), {
    width: video.videoWidth,
    height: video.videoHeight,
  });
  canvas.getContext('2d')?.drawImage(video, 0, 0);
  const photo = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve, 'image/jpeg', 0.92));
  if (!photo) throw new Error('The camera gave no picture. Please try again.');
  return photo;
}

interface Props {
  /** Called once there is a picture. */
  onReady(video: HTMLVideoElement): void;
  onEnd(reason: 'unavailable' | 'hidden'): void;
}

/** The app's own camera, so that no photo lands in the phone's gallery. It is on only while this is shown. */
export function Viewfinder(props: Props): ReactNode {
  const video = useRef<HTMLVideoElement>(null);
  const [{ onEnd }] = useState(props);
  useEffect(() => {
    if (!video.current) return undefined;
    const listening = new AbortController();
    const fail = (): void => {
      if (!listening.signal.aborted) onEnd('unavailable');
    };
    openCamera(video.current, { width: 1280 }, fail, listening.signal).then(
      () => document.addEventListener('visibilitychange', () => isVisible() || onEnd('hidden'), listening),
      fail,
    );
    return () => listening.abort();
  }, [onEnd]);
  return (
    <video
      ref={video}
      className="photo"
      aria-label="What the camera sees"
      muted
      playsInline
      onPlaying={({ currentTarget }) => props.onReady(currentTarget)}
    />
  );
}
