import { concatRows, take } from '../../core/numbers.ts';
import { Random } from '../../core/random.ts';
import type { FitRequest } from '../../evaluation/fitting.ts';
import { boost } from '../../learners/boosting.ts';
import { trainRounds } from '../../learners/stopping.ts';
import { addTreeScores, type Tree } from '../../learners/tree.ts';
import { type Member, scoreMember } from './members.ts';
import type { Input } from './series.ts';
import { windowStatistics } from './statistics.ts';
import { type Fit, judgeBy, type Workbench } from './workbench.ts';

/** Trees are added, and judged, ten at a time. */
const TREE_ROUNDS = { limit: 50, patience: 5, usual: 20, trees: 10 };

export async function fitTrees(inputs: Input[], request: FitRequest, bench: Workbench): Promise<Fit> {
  const { windows, labels } = bench;
  const stopsEarly = request.heldOut.length > 0;
  const limit = request.rounds ?? (stopsEarly ? TREE_ROUNDS.limit : TREE_ROUNDS.usual);
  const random = new Random(request.seed);
  const grown = boost(
    windowStatistics(windows, request.train, inputs, random),
    take(labels, request.train),
    random,
  );
  const heldOut = windowStatistics(windows, request.heldOut, inputs);
  const heldOutScores = new Float64Array(heldOut.rows);
  const trees: Tree[] = [];
  const next = (): Member => {
    for (let added = 0; added < TREE_ROUNDS.trees; added++) {
      const tree = grown.next().value;
      trees.push(tree);
      addTreeScores(tree, heldOut, heldOutScores);
    }
    bench.onProgress(trees.length / TREE_ROUNDS.trees / limit);
    return { kind: 'trees', inputs, trees: [...trees] };
  };
  const judge = judgeBy(bench, request.heldOut);
  const { model, rounds } = await trainRounds(
    next,
    { ...TREE_ROUNDS, limit },
    stopsEarly ? () => judge(heldOutScores) : undefined,
  );
  const scores = await scoreMember(model, windows, concatRows([request.heldOut, request.target]));
  return { scores, rounds, member: () => model };
}
