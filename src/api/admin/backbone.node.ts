import type { Files } from '../../core/output.node.ts';
import type { RunHooks } from '../../core/progress.ts';
import { pretrainedFolder } from '../../neural/hub.node.ts';
import { loadBackbone } from '../../signals/photos/backbones/load.node.ts';

/** What a phone needs to turn a photo into features. `identity` is the backbone's hash and their number. */
export async function backboneFiles(
  source: string,
  hooks: RunHooks,
): Promise<{ identity: string; files: Files }> {
  const { hash, scale, onnx, width } = await loadBackbone(await pretrainedFolder(source, hooks));
  return {
    identity: `${hash}:${width}`,
    files: { 'model.json': JSON.stringify({ hash, scale }), 'model.onnx': onnx },
  };
}
