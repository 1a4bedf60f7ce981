// The models on the phone. The app loads this by dynamic import, and nothing else in this folder.
import { forgetFiles } from './files.ts';
import { forgetCorrections } from './live/corrections.ts';

export type { ModelAccess } from './files.ts';
export { LiveCamera } from './live/live-camera.tsx';
export { motionRisk } from './motion.ts';
export { bareJpeg, photoFeatures, warmUp } from './photos.ts';

export async function forgetModels(): Promise<void> {
  await Promise.all([forgetCorrections(), forgetFiles()]);
}
