import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf, UnlitError } from '../../../core/errors.ts';
import { Random } from '../../../core/random.ts';
import { initialWeights, type Network, type Weights } from '../../../neural/network.ts';
import { openSafetensors } from '../../../neural/safetensors.ts';
import { bertClassifier, bertConfig } from './bert.ts';

export const TOKENIZER_FILE = 'tokenizer.json';

export interface Encoder {
  network: Network;
  weights: Weights;
  tokenizer: Record<string, unknown>;
}

export async function loadEncoder(folder: string): Promise<Encoder> {
  const json = async (name: string): Promise<Record<string, unknown>> =>
    JSON.parse(await readFile(join(folder, name), 'utf8'));
  try {
    const { data: config, error } = bertConfig.safeParse(await json('config.json'));
    if (error) throw new Error(`config.json has an unsupported ${error.issues[0].path.join('.')}`);
    const network = bertClassifier(
      openSafetensors(await readFile(join(folder, 'model.safetensors')), 'bert'),
      config,
    );
    return {
      network,
      weights: initialWeights(network, new Random(0)),
      tokenizer: await json(TOKENIZER_FILE),
    };
  } catch (error) {
    const remedy =
      'Give --backbone a BERT in Hugging Face’s layout, such as sentence-transformers/all-MiniLM-L6-v2.';
    throw new UnlitError('bad-model', `This is not a usable encoder (${messageOf(error)}).`, remedy, {
      file: folder,
    });
  }
}
