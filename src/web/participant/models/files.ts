import runtimeUrl from 'onnxruntime-web/ort-wasm-simd-threaded.wasm?url';
import type { ParticipantState } from '../../../server/contract.ts';

export interface ModelAccess {
  state: ParticipantState;
  fetchFile(modelId: string, file: string): Promise<Response>;
}

const CACHE = 'unlit-models';

const downloads = new Map<string, Promise<Blob>>();

/** Only a key: the app does the asking. */
function folderOf(modelId: string): string {
  return `/api/me/models/${encodeURIComponent(modelId)}/`;
}

/** Every file is immutable. Where storage is full or refused, it is downloaded each time. */
async function keptOrFetched(key: string, download: () => Promise<Response>): Promise<Blob> {
  const kept = await caches.match(key, { cacheName: CACHE }).catch(() => undefined);
  if (kept) return kept.blob();
  // Opened first, so that a download that outlasts an erasure is not kept.
  const cache = await caches.open(CACHE).catch(() => undefined);
  const response = await download();
  // A network's sign-in page must not be kept as a model.
  if (!response.ok || response.headers.get('content-type')?.startsWith('text/html'))
    throw new Error(`${key} could not be downloaded (status ${response.status}).`);
  const file = await response.blob();
  await cache?.put(key, new Response(file)).catch(() => undefined);
  return file;
}

function fileAt(key: string, download: () => Promise<Response>): Promise<Blob> {
  const file = downloads.get(key) ?? keptOrFetched(key, download).finally(() => downloads.delete(key));
  downloads.set(key, file);
  return file;
}

async function dropUnused({ models }: ParticipantState): Promise<void> {
  const used = [runtimeUrl, ...Object.values(models).map(({ id }) => folderOf(id))];
  const cache = await caches.open(CACHE);
  for (const request of await cache.keys())
    if (!used.some((start) => new URL(request.url).pathname.startsWith(start))) await cache.delete(request);
}

/** A model's files, and the Wasm that runs them. Blobs pass to a worker without a copy. */
export type ModelFiles<Name extends string> = Record<Name | 'runtime', Blob>;

export function modelFile(access: ModelAccess, modelId: string, name: string): Promise<Blob> {
  return fileAt(folderOf(modelId) + name, () => access.fetchFile(modelId, name));
}

export function offered(
  { state }: ModelAccess,
  kind: keyof ParticipantState['models'],
): { id: string; outputs: string[] } {
  const model = state.models[kind];
  if (!model) throw new Error(`The study offers no ${kind} model now.`);
  return model;
}

export async function modelFiles<Name extends string>(
  access: ModelAccess,
  modelId: string,
  names: Name[],
): Promise<ModelFiles<Name>> {
  await dropUnused(access.state).catch(() => undefined);
  const [runtime, ...files] = await Promise.all([
    fileAt(runtimeUrl, () => fetch(runtimeUrl)),
    ...names.map((name) => modelFile(access, modelId, name)),
  ]);
  return { runtime, ...Object.fromEntries(names.map((name, i) => [name, files[i]])) } as ModelFiles<Name>;
}

export async function forgetFiles(): Promise<void> {
  await caches.delete(CACHE);
}
