import { range } from '../../../../core/numbers.ts';
import { riskOf, scorer } from '../../../../signals/sensors/card.ts';
import { scoreMember } from '../../../../signals/sensors/members.ts';
import { sensorsAmong, sensorsIn } from '../../../../signals/sensors/series.ts';
import type { Windows } from '../../../../signals/sensors/windows.ts';
import type { ModelFiles } from '../files.ts';
import { bytesOf, runtimeFrom } from './runtime.ts';

interface MotionTask {
  card: unknown;
  network: ModelFiles<'model.onnx'> | undefined;
  windows: Windows;
}

export async function motionRisk({ card, network, windows }: MotionTask): Promise<number | undefined> {
  const model = scorer.parse(card);
  const present = sensorsIn(windows);
  if (!sensorsAmong(model.inputs).some((sensor) => present.includes(sensor))) return undefined;
  const runtime = runtimeFrom(network && (await bytesOf(network.runtime)));
  const onnx = network ? await bytesOf(network['model.onnx']) : new Uint8Array(0);
  const [risk] = await riskOf(model, onnx, range(1), (member, rows) =>
    scoreMember(member, windows, rows, runtime),
  );
  return risk;
}
