import { messageOf } from '../../core/errors.ts';
import type { Session, Values } from '../../neural/runtime.ts';
import { type PixelScale, SIDE, writePixels } from './backbones/backbone.ts';
import { squashed } from './image.node.ts';

/** Photos that decode on other threads while one is in the network. */
const DECODING_AHEAD = 3;

/**
 * Runs each photo through `session`, alone, so that its result never depends on its neighbours.
 * A photo that cannot be read gives the reason instead.
 */
export async function lookAt<T>(
  paths: readonly string[],
  scale: PixelScale,
  session: Session,
  use: (outputs: Values, index: number) => T | Promise<T>,
  more?: (index: number) => Values,
): Promise<(T | string)[]> {
  const decode = (path: string): Promise<Uint8Array | string> => squashed(path, SIDE).catch(messageOf);
  const queue = paths.slice(0, DECODING_AHEAD).map(decode);
  const pixels = new Float32Array(3 * SIDE * SIDE);
  const results: (T | string)[] = [];
  for (let index = 0; index < paths.length; index++) {
    const rgb = await (queue.shift() as Promise<Uint8Array | string>);
    if (index + DECODING_AHEAD < paths.length) queue.push(decode(paths[index + DECODING_AHEAD]));
    if (typeof rgb === 'string') results.push(rgb);
    else {
      writePixels(rgb, scale, pixels);
      results.push(await use(await session.run({ pixels, ...more?.(index) }), index));
    }
  }
  return results;
}
