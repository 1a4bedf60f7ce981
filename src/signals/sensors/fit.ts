import type { FitRequest, FitResult } from '../../evaluation/fitting.ts';
import { fitNetwork, type NetworkSpec } from './fit-network.ts';
import { fitTrees } from './fit-trees.ts';
import type { Member } from './members.ts';
import type { Input } from './series.ts';
import type { Workbench } from './workbench.ts';

export type MemberSpec = { kind: 'trees'; inputs: Input[] } | NetworkSpec;

export async function fitMember(
  spec: MemberSpec,
  request: FitRequest,
  bench: Workbench,
): Promise<FitResult<Member>> {
  const { scores, rounds, member } = await (spec.kind === 'trees'
    ? fitTrees(spec.inputs, request, bench)
    : fitNetwork(spec, request, bench));
  return {
    heldOut: scores.slice(0, request.heldOut.length),
    target: scores.slice(request.heldOut.length),
    rounds,
    fitted: request.keep ? member() : undefined,
  };
}
