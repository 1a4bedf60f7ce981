import { type ReactNode, useEffect, useRef, useState } from 'react';
import { isVisible } from '../device/platform.ts';

function stop(stream: MediaStream): void {
  for (const track of stream.getTracks()) track.stop();
}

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
    const listening = new AbortController();
    async function start(): Promise<void> {
      const stream = await navigator.mediaDevices.getUserMedia({
        video: { facingMode: 'environment', width: { ideal: 1280 } },
      });
      if (listening.signal.aborted || !video.current) return stop(stream);
      listening.signal.addEventListener('abort', () => stop(stream));
      document.addEventListener('visibilitychange', () => isVisible() || onEnd('hidden'), listening);
      video.current.srcObject = stream;
    }
    start().catch(() => onEnd('unavailable'));
    return () => listening.abort();
  }, [onEnd]);
  return (
    <video
      ref={video}
      className="photo"
      aria-label="What the camera sees"
      autoPlay
      muted
      playsInline
      onPlaying={({ currentTarget }) => props.onReady(currentTarget)}
    />
  );
}
