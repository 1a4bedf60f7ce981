import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import { messageOf, UnlitError } from '../core/errors.ts';
import type { Files } from '../core/output.node.ts';
import { STREAMS, type Stream } from './risk/cues.ts';
import {
  type BaseFile,
  GRAPH_FILES,
  type Graphs,
  type ModelCard,
  type SavedModel,
  type Trained,
} from './signal.node.ts';

export const MODEL_FORMAT = 1;
export const TRAINED_ON_SIMULATION = 'This model was trained on simulated data.';

const OWN_FILES = ['model.json', ...GRAPH_FILES] as const;
const FILES = [
  ...GRAPH_FILES,
  ...STREAMS.flatMap((stream) => OWN_FILES.map((name): BaseFile => `base/${stream}/${name}`)),
];

const head = z.looseObject({
  format: z.int().min(1),
  unlit: z.string(),
  signal: z.string(),
  model: z.string(),
  notices: z.array(z.string()),
  heldOutAuc: z.number().nullable(),
  sha256: z.partialRecord(z.enum(FILES), z.string()),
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

function cardText({ card, graphs }: Trained): string {
  const hashes = Object.entries(graphs).flatMap(([name, bytes]) => (bytes ? [[name, sha256(bytes)]] : []));
  // One line for each top-level key keeps the summary readable above thousands of numbers.
  const lines = Object.entries({ ...card, sha256: Object.fromEntries(hashes) })
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `  ${JSON.stringify(key)}: ${JSON.stringify(value)}`);
  return `{\n${lines.join(',\n')}\n}\n`;
}

export function modelFiles(card: ModelCard, graphs: Graphs): Files {
  return {
    ...Object.fromEntries(FILES.map((name) => [name, graphs[name] ?? null])),
    'model.json': cardText({ card, graphs }),
  };
}

/** A model as the files that it has within a risk model's folder. */
export function asBase(stream: Stream, model: Trained): Graphs {
  const own = { ...model.graphs, 'model.json': Buffer.from(cardText(model)) };
  return Object.fromEntries(OWN_FILES.map((name) => [`base/${stream}/${name}`, own[name]]));
}

/** The model with which a risk model scores that stream, if it uses it. */
export function baseOf({ file, graphs }: SavedModel, stream: Stream): SavedModel | undefined {
  const text = graphs[`base/${stream}/model.json`];
  if (!text) return undefined;
  const own = join(dirname(file), 'base', stream, 'model.json');
  return {
    file: own,
    card: parseCard(head, JSON.parse(new TextDecoder().decode(text)), own),
    graphs: Object.fromEntries(GRAPH_FILES.map((name) => [name, graphs[`base/${stream}/${name}`]])),
  };
}

export async function readModel(path: string): Promise<SavedModel> {
  const folder = basename(path) === 'model.json' ? dirname(path) : path;
  const file = join(folder, 'model.json');
  const fail = (error: unknown): never => {
    throw damagedModel(file, messageOf(error));
  };
  const content = await readFile(file, 'utf8').then(JSON.parse).catch(fail);
  if (typeof content?.format === 'number' && content.format > MODEL_FORMAT) {
    const problem = `The model has format ${content.format}, and this Unlit reads up to ${MODEL_FORMAT}.`;
    throw new UnlitError('bad-model', problem, 'Upgrade Unlit.', { file });
  }
  const card = parseCard(head, content, file);
  const graphs: Graphs = {};
  for (const name of FILES.filter((listed) => card.sha256[listed])) {
    graphs[name] = await readFile(join(folder, name)).catch(fail);
    if (sha256(graphs[name]) !== card.sha256[name])
      throw damagedModel(file, `${name} is not the file it was saved with`);
  }
  return { file, card, graphs };
}

export function graphOf({ file, graphs }: SavedModel, name: keyof Graphs): Uint8Array {
  if (graphs[name]) return graphs[name];
  throw damagedModel(file, `it names no ${name}`);
}
