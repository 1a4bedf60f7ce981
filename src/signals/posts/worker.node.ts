import type { Rows } from '../../core/numbers.ts';
import { Random } from '../../core/random.ts';
import type { Session } from '../../neural/runtime.ts';
import { type Station, serveCrew } from '../crew.node.ts';
import type { Community } from './community.ts';
import { OUTPUTS } from './encoder/bert.ts';
import { fineTune, type Tuning } from './encoder/fine-tune.ts';
import { loadEncoder } from './encoder/load.node.ts';
import { encode, pieceReader } from './encoder/packing.ts';
import { fitMembers, type MemberRequest, targetOf } from './members.ts';
import { tokensAt } from './post-tokens.ts';

export interface EncoderRequest extends Tuning {
  folder: string;
  train: Rows;
  targets: Rows[];
  seed: number;
  keep: boolean;
}

const TRAINING_SHARE = 0.95;

let savedEncoder: Promise<Session> | undefined;

// When fitting, every process is given the community; when scoring, the saved encoder.
const tasks = {
  fit: async (request: MemberRequest, { shared, onProgress }: Station) =>
    fitMembers(shared[0] as Community, request, onProgress),

  async fineTune({ folder, train, targets, seed, keep, ...tuning }: EncoderRequest, station: Station) {
    const { words, tokens, label } = station.shared[0] as Community;
    const { runtime, onProgress } = station;
    const { tokenizer, ...pretrained } = await loadEncoder(folder);
    const read = pieceReader(tokenizer, words);
    const piecesOf = (rows: Rows): number[][] => Array.from(rows, (row) => read(tokensAt(tokens, row)));
    const wanted = Array.from(train, (row) =>
      Array.from({ length: OUTPUTS }, (_, head) => targetOf(label[row], head)),
    );
    const onnx = await fineTune(pretrained, { pieces: piecesOf(train), targets: wanted }, tuning, {
      runtime,
      random: new Random(seed),
      onProgress: (share) => onProgress(TRAINING_SHARE * share),
    });
    const session = await runtime.open(onnx);
    const scores: Float64Array[][] = [];
    for (const rows of targets) scores.push(await encode(session, piecesOf(rows)));
    await session.release();
    return { scores, saved: keep ? { onnx, tokenizer } : undefined };
  },

  async encode(pieces: number[][], { shared, runtime }: Station) {
    savedEncoder ??= runtime.open(shared[0] as Uint8Array);
    return encode(await savedEncoder, pieces);
  },
};

export type Tasks = typeof tasks;

serveCrew(tasks);
