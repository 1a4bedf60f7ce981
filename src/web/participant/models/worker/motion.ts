import { scorer } from '../../../../signals/sensors/card.ts';
import { riskOf } from '../../../../signals/sensors/members.ts';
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
  const session =
    network && (await runtimeFrom(await bytesOf(network.runtime)).open(await bytesOf(network['model.onnx'])));
  const [risk] = await riskOf(model, windows, session).finally(() => session?.release());
  return risk;
}
