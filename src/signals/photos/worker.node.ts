import { type Matrix, takeRows } from '../../learners/matrix.ts';
import { loadRuntime } from '../../neural/runtime.node.ts';
import type { Session, Values } from '../../neural/runtime.ts';
import { type Station, serveCrew } from '../crew.node.ts';
import type { PixelScale } from './backbones/backbone.ts';
import type { FineTuneTask } from './fine-tune.node.ts';
import { heatOf } from './heat.ts';
import { fitNested, type NestedTask, type PhotoData } from './nested.ts';

/** What every process gets: a graph from pixels and, for a saved model, one from features. */
export interface Optics {
  scale: PixelScale;
  whole: Uint8Array;
  head?: Uint8Array;
}

export interface Look {
  output: Float32Array;
  embedding?: Float32Array;
  heatMap?: Uint8Array;
}

const sessions = new Map<string, Promise<Session>>();

function sessionFor(name: 'whole' | 'head', { shared, runtime }: Station): Promise<Session> {
  const session = sessions.get(name) ?? runtime.open((shared[0] as Required<Optics>)[name]);
  sessions.set(name, session);
  return session;
}

// The tasks that open photos load sharp themselves, so that the others start sooner.
const tasks = {
  async look(
    { paths, context, heatFor }: { paths: string[]; context?: Matrix; heatFor?: number },
    station: Station,
  ): Promise<(Look | string)[]> {
    const [{ lookAt }, { withHeat }] = await Promise.all([
      import('./extract.node.ts'),
      import('./image.node.ts'),
    ]);
    const contextOf = (index: number): Float32Array =>
      context ? takeRows(context, [index]).values : new Float32Array(0);
    const keep = async (seen: Values, index: number): Promise<Look> => {
      const heat =
        heatFor === undefined
          ? undefined
          : await heatOf(seen, contextOf(index), heatFor, await sessionFor('head', station));
      return {
        output: seen.output,
        embedding: seen.embedding,
        heatMap: heat && (await withHeat(paths[index], heat)),
      };
    };
    const { scale } = station.shared[0] as Optics;
    return lookAt(paths, scale, await sessionFor('whole', station), keep, (index) => ({
      context: contextOf(index),
    }));
  },

  /** One at a time, so that a photo's result never depends on its neighbours. */
  async fromFeatures(photos: Values[], station: Station): Promise<Look[]> {
    const head = await sessionFor('head', station);
    const looks: Look[] = [];
    for (const inputs of photos) {
      const { output, embedding } = await head.run(inputs);
      looks.push({ output, embedding });
    }
    return looks;
  },

  nested: ({ data, task }: { data: PhotoData; task: NestedTask }, { runtime, onProgress }: Station) =>
    fitNested(data, task, runtime, onProgress),

  async fineTune(
    { task, checkpoints }: { task: FineTuneTask; checkpoints?: string },
    { runtime, onProgress }: Station,
  ) {
    return (await import('./fine-tune.node.ts')).fineTune(task, checkpoints, runtime, onProgress);
  },
};

export type Tasks = typeof tasks;

serveCrew(tasks, loadRuntime());
