import { runOnce } from './engine.ts';
import { type ModelAccess, type ModelFiles, modelFiles, offered } from './files.ts';

function backboneFiles(access: ModelAccess): Promise<ModelFiles<'model.json' | 'model.onnx'>> {
  return modelFiles(access, offered(access, 'backbone').id, ['model.json', 'model.onnx']);
}

/** Keeps what `photoFeatures` needs, so that it works offline. */
export async function warmUp(access: ModelAccess): Promise<void> {
  if (access.state.models.backbone) await backboneFiles(access);
}

/** What `unlit features` gives for this photo. */
export async function photoFeatures(
  access: ModelAccess,
  photo: Blob,
): Promise<{ backbone: string; values: number[] }> {
  return runOnce('features', { files: await backboneFiles(access), photo });
}

/** The photo as an upright JPEG of at most 1,024 pixels with no metadata, in base64. */
export function bareJpeg(photo: Blob): Promise<string> {
  return runOnce('bareJpeg', photo);
}
