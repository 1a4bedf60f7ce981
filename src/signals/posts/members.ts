import { memoised } from '../../core/memo.ts';
import { filterRows, logit, type Rows, range, sum } from '../../core/numbers.ts';
import { Random } from '../../core/random.ts';
import { type Classifier, classify } from '../../learners/sparse/classifier.ts';
import { pickRows, type SparseRows, sideBySide } from '../../learners/sparse/rows.ts';
import { UNLABELLED } from '../../study/forum.ts';
import { type Batch, batchOf, type Community } from './community.ts';
import { perCommunity } from './features/set.ts';
import { FEATURE_SETS, type SetName } from './features/sets.ts';
import { RECIPES } from './models.ts';

/** Log-odds by head, then by post. The first head is quit against the rest, the second smoking against unclear. */
export type HeadScores = Float64Array[];

export interface SparseMember {
  kind: 'sparse';
  /** In the order of their columns. */
  features: { set: SetName; saved: unknown }[];
  heads: Classifier[];
}

export interface MemberRequest {
  recipes: string[];
  train: Rows;
  target: Rows;
  heads: number;
  minAuthors: number;
  degree?: number;
  dimensions?: number;
  seed: number;
  /** Whether the fitted members are wanted, or only their scores. */
  keep: boolean;
}

/** What `head` should say of a post with this label: 1, 0, or −1 where it does not apply. */
export function targetOf(label: number, head: number): number {
  return label < head ? -1 : Number(label === head);
}

/** A set that learns nothing gives a labelled post the same row in every fold. */
const fixedRowsOf = perCommunity((community) =>
  memoised((set: SetName): ((rows: Rows) => SparseRows) => {
    const labelled = filterRows(community.order, (row) => community.label[row] !== UNLABELLED);
    const all = FEATURE_SETS[set].open(null, community)(batchOf(community, labelled));
    const places = new Map(Array.from(labelled, (row, place) => [row, place]));
    return (rows) =>
      pickRows(
        all,
        rows.map((row) => places.get(row) as number),
      );
  }),
);

/** Fits every recipe on `train` alone and scores `target`. Recipes share the feature sets they have in common. */
export function fitMembers(
  community: Community,
  { recipes, train, target, heads, minAuthors, degree, dimensions, seed, keep }: MemberRequest,
  onProgress: (share: number) => void,
): { scores: HeadScores; member?: SparseMember }[] {
  const block = memoised((set: SetName) => {
    const saved = FEATURE_SETS[set].fit({
      community,
      train,
      minAuthors,
      dimensions,
      random: new Random(seed, set),
    });
    const extract = FEATURE_SETS[set].open(saved, community);
    const rowsOf = (rows: Rows): SparseRows =>
      saved === null && rows.every((row) => community.label[row] !== UNLABELLED)
        ? fixedRowsOf(community)(set)(rows)
        : extract(batchOf(community, rows));
    return { saved, rows: [train, target].map(rowsOf) };
  });
  const joined = memoised((sets: SetName[]) =>
    [0, 1].map((side) => sideBySide(sets.map((set) => block(set).rows[side]))),
  );
  return recipes.map((name, index) => {
    const { sets, learn } = RECIPES[name];
    const [known, unknown] = joined(sets);
    const fitted = Array.from({ length: heads }, (_, head): Classifier => {
      const targets = train.map((row) => targetOf(community.label[row], head));
      const labels = targets.filter((value) => value >= 0);
      const share = (sum(labels) + 0.5) / (labels.length + 1);
      if (!labels.includes(0) || !labels.includes(1)) return { kind: 'trees', trees: [[[logit(share)]]] };
      const rows =
        head === 0
          ? known
          : pickRows(
              known,
              range(train.length).filter((i) => targets[i] >= 0),
            );
      return learn(rows, labels, { random: new Random(seed, name, head), degree });
    });
    onProgress((index + 1) / recipes.length);
    const features = sets.map((set) => ({ set, saved: block(set).saved }));
    return {
      scores: fitted.map((classifier) => classify(classifier, unknown)),
      member: keep ? { kind: 'sparse', features, heads: fitted } : undefined,
    };
  });
}

export function openMember(
  { features, heads }: SparseMember,
  community: Community,
): (batch: Batch) => HeadScores {
  const extractors = features.map(({ set, saved }) => FEATURE_SETS[set].open(saved, community));
  return (batch) => {
    const rows: SparseRows = sideBySide(extractors.map((extract) => extract(batch)));
    return heads.map((classifier) => classify(classifier, rows));
  };
}
