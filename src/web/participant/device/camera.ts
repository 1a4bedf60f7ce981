/** Plays the rear camera in `video` until `signal` aborts. */
export async function openCamera(
  video: HTMLVideoElement,
  picture: MediaTrackConstraints,
  onLost: () => void,
  signal: AbortSignal,
): Promise<void> {
  const stream = await navigator.mediaDevices.getUserMedia({
    video: { facingMode: 'environment', ...picture },
  });
  const [track] = stream.getVideoTracks();
  // It may have been stopped while the browser was asking for permission.
  if (signal.aborted) return track.stop();
  signal.addEventListener('abort', () => {
    track.stop();
    video.srcObject = null;
  });
  track.onended = onLost;
  video.srcObject = stream;
  await video.play();
}
