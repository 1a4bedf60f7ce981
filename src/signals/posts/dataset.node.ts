import { UnlitError } from '../../core/errors.ts';
import type { Rows } from '../../core/numbers.ts';
import type { RunHooks } from '../../core/progress.ts';
import { counted } from '../../core/text.ts';
import { countDistinct } from '../../evaluation/examples.ts';
import { pretrainedFolder } from '../../neural/hub.node.ts';
import { NOBODY, UNLABELLED } from '../../study/forum.ts';
import type { Study } from '../../study/study.node.ts';
import type { Community } from './community.ts';
import { loadEncoder, TOKENIZER_FILE } from './encoder/load.node.ts';
import { readLexicon } from './lexicon.node.ts';
import { loadCommunity } from './load.node.ts';
import { type Split, type TrainSettings, usesEncoder } from './options.ts';

/** The least of each class, counted in groups, that leaves some on both sides of an inner fold. */
const FEWEST_GROUPS = 3;
export const MIN_AUTHORS = 5;

export interface Dataset {
  study: Study;
  community: Community;
  /** The labelled posts, in the community's order. */
  rows: Rows;
  /** For each labelled post, its author or its thread, numbered from 0. */
  group: Int32Array;
  /** 1 for quit, or yes. */
  positive: Uint8Array;
  retrospective: boolean;
  /** The pretrained encoder's, if a model needs it. */
  encoderFolder: string | undefined;
}

function groupsOf({ author, thread }: Community, rows: Rows, split: Split): Int32Array {
  const group = new Int32Array(author.length);
  const numbers = new Map<number, number>();
  for (const row of rows) {
    // Deleted authors are not one person.
    const key = split === 'thread' ? thread[row] : author[row] === NOBODY ? -1 - row : author[row];
    if (!numbers.has(key)) numbers.set(key, numbers.size);
    group[row] = numbers.get(key) as number;
  }
  return group;
}

export async function loadDataset(
  path: string,
  settings: Omit<TrainSettings, 'jobs'> & { label?: string; split: Split },
  models: readonly string[],
  hooks: RunHooks,
): Promise<Dataset> {
  const { label, split, retrospective = settings.protocol === 'paper' } = settings;
  const lexicon = await readLexicon(settings.lexicon);
  const { study, community } = await loadCommunity(path, { ...settings, lexicon, retrospective }, hooks);
  const rows = community.order.filter((row) => community.label[row] !== UNLABELLED);
  const group = groupsOf(community, rows, split);
  const positive = Uint8Array.from(community.label, (value) => Number(value === 0));
  const [others, positives] = [0, 1].map((side) =>
    countDistinct(
      group,
      rows.filter((row) => positive[row] === side),
    ),
  );
  if (Math.min(others, positives) < FEWEST_GROUPS) {
    const unit = split === 'thread' ? 'thread' : 'author';
    const [yes, no] = label ? [`${label} 1`, '0'] : ['the status quit', 'smoking or unclear'];
    throw new UnlitError(
      'not-enough-data',
      `Too few labelled posts: ${counted(positives, unit)} with ${yes}, and ${others} with ${no}.`,
      `Label posts of at least ${FEWEST_GROUPS} of each${label ? '' : ' in a column status, or evaluate another column with --label'}.`,
      { file: study.files.tables.posts ?? path },
    );
  }
  if (community.authors.length === 0)
    hooks.onNote?.('No post has an author, so one person’s posts may be on both sides of a split.');
  const encoderFolder = usesEncoder(models)
    ? await pretrainedFolder(settings.backbone, hooks, [TOKENIZER_FILE])
    : undefined;
  // Here its faults can still be told as the user's.
  if (encoderFolder) await loadEncoder(encoderFolder);
  return { study, community, rows, group, positive, retrospective, encoderFolder };
}
