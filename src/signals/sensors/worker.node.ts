import type { FitRequest } from '../../evaluation/fitting.ts';
import { loadRuntime } from '../../neural/runtime.node.ts';
import type { Session } from '../../neural/runtime.ts';
import { type Station, serveCrew } from '../crew.node.ts';
import type { Scorer } from './card.ts';
import { fitMember, type MemberSpec } from './fit.ts';
import { riskOf } from './members.ts';
import type { Windows } from './windows.ts';

export type SharedForFits = [{ windows: Windows; labels: Uint8Array }, ...Float32Array[]];
export type SharedForRisks = [model: Scorer, onnx: Uint8Array | undefined];

let network: Session | undefined;

const tasks = {
  fit({ spec, request }: { spec: MemberSpec; request: FitRequest }, { shared, ...station }: Station) {
    const [{ windows, labels }, ...pages] = shared as SharedForFits;
    return fitMember(spec, request, { ...station, windows: { ...windows, pages }, labels });
  },
  async risks(windows: Windows, { shared, runtime }: Station) {
    const [model, onnx] = shared as SharedForRisks;
    network ??= onnx && (await runtime.open(onnx));
    return riskOf(model, windows, network);
  },
};

export type Tasks = typeof tasks;

serveCrew(tasks, loadRuntime());
