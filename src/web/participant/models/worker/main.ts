import './no-eval.ts';
import { messageOf } from '../../../../core/errors.ts';
import { bareJpeg } from './bare-jpeg.ts';
import { motionRisk } from './motion.ts';
import { features, look, openPhotoModel } from './photos.ts';

const tasks = { bareJpeg, features, look, motionRisk, openPhotoModel };

export type Tasks = typeof tasks;
export type Reply = { result: unknown } | { error: string };

let queue = Promise.resolve();

self.onmessage = ({ data: { name, input } }: MessageEvent<{ name: keyof Tasks; input: never }>) => {
  queue = queue
    .then(async () => self.postMessage({ result: await tasks[name](input) }))
    .catch((error) => self.postMessage({ error: messageOf(error) }));
};
