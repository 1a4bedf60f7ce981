import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import { messageOf, UnlitError } from '../core/errors.ts';
import type { Files } from '../core/output.node.ts';
import type { ModelCard, SavedModel } from './signal.node.ts';

export const MODEL_FORMAT = 1;

const head = z.looseObject({
  format: z.int().min(1),
  unlit: z.string(),
  signal: z.string(),
  model: z.string(),
  notices: z.array(z.string()),
  heldOutAuc: z.number().nullable(),
  onnxSha256: z.string().optional(),
});

export function sha256(bytes: Uint8Array): string {
  return createHash('sha256').update(bytes).digest('hex');
}

export function damagedModel(file: string, reason: string): UnlitError {
  const remedy = 'Give a whole folder as `unlit train` wrote it.';
  return new UnlitError('bad-model', `This is not a usable model (${reason}).`, remedy, { file });
}

export function parseCard<Schema extends z.ZodType>(
  schema: Schema,
  content: unknown,
  file: string,
): z.output<Schema> {
  const { data, error } = schema.safeParse(content);
  if (error)
    throw damagedModel(file, `${error.issues[0].path.slice(0, 4).join('.')}: ${error.issues[0].message}`);
  return data as z.output<Schema>;
}

export function modelFiles(card: ModelCard, onnx: Uint8Array | undefined): Files {
  // One line for each top-level key keeps the summary readable above thousands of numbers.
  const lines = Object.entries({ onnxSha256: onnx && sha256(onnx), ...card })
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `  ${JSON.stringify(key)}: ${JSON.stringify(value)}`);
  return { 'model.onnx': onnx ?? null, 'model.json': `{\n${lines.join(',\n')}\n}\n` };
}

export async function readModel(path: string): Promise<SavedModel> {
  const folder = basename(path) === 'model.json' ? dirname(path) : path;
  const file = join(folder, 'model.json');
  const fail = (error: unknown): never => {
    throw damagedModel(file, messageOf(error));
  };
  const content = await readFile(file, 'utf8').then(JSON.parse).catch(fail);
  if (content?.format > MODEL_FORMAT) {
    const problem = `The model has format ${content.format}, and this Unlit reads up to ${MODEL_FORMAT}.`;
    throw new UnlitError('bad-model', problem, 'Upgrade Unlit.', { file });
  }
  const card = parseCard(head, content, file);
  const onnx = card.onnxSha256 ? await readFile(join(folder, 'model.onnx')).catch(fail) : undefined;
  if (onnx && sha256(onnx) !== card.onnxSha256)
    throw damagedModel(file, 'model.onnx is not the file it was saved with');
  return { file, card, onnx };
}
