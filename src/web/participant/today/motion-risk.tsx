import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import { useSignal } from '../../common/signal.ts';
import type { Burst } from '../device/burst.ts';
import { modelAccess } from '../device/model-access.ts';
import { recentBursts } from '../device/motion.ts';
import { useSession } from '../ui/session.ts';

export function MotionRisk(): ReactNode {
  const { state } = useSession();
  const bursts = useSignal(recentBursts);
  const [risk, setRisk] = useState<number | 'failed'>();
  const score = useEffectEvent(async (recent: Burst[]) =>
    recent.length === 0
      ? undefined
      : (await import('../models/index.ts')).motionRisk(modelAccess(state), recent),
  );
  useEffect(() => {
    let wanted = true;
    void score(bursts)
      .catch(() => 'failed' as const)
      .then((result) => wanted && setRisk(result));
    return () => {
      wanted = false;
    };
  }, [bursts]);

  return (
    <section className="card">
      <div className="row">
        <h2>Risk from movement</h2>
        {typeof risk === 'number' && <strong>{risk < 0.01 ? 'Under 1' : Math.round(risk * 100)}%</strong>}
      </div>
      <p className="soft">
        {typeof risk === 'number' &&
          'An estimate that a cigarette or craving is near, made on your phone. It is often wrong, and you know best.'}
        {risk === 'failed' && 'It cannot be worked out just now.'}
        {risk === undefined && 'This appears once the app has been open for five to ten minutes.'}
      </p>
    </section>
  );
}
