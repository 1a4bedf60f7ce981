import { useEffect, useEffectEvent } from 'react';
import { MINUTE, SECOND } from '../../../core/time.ts';
import { mayCollect } from '../../../trial/consent.ts';
import { mustConsentAgain } from '../data/consent.ts';
import { dropOldDrafts } from '../data/drafts.ts';
import { noteZone } from '../data/reports.ts';
import { syncSoon } from '../data/sync.ts';

import type { Session } from '../ui/session.ts';
import { modelAccess } from './model-access.ts';
import { sampleMotion } from './motion.ts';
import { isVisible, keepStorage, phoneZone } from './platform.ts';
import { clearNotifications, renewPush } from './push.ts';

const RETRY_MS = 30 * SECOND;
const REFRESH_MS = 2 * MINUTE;

const DECISION_SECONDS = [2, 10, 20, 40, 70];

/** The server decides at its next round, and a phone without push has to ask what came of it. */
export function expectDecision(): void {
  for (const seconds of DECISION_SECONDS) setTimeout(() => isVisible() && syncSoon(), seconds * SECOND);
}

async function warmUpModels({ state }: Session): Promise<void> {
  if (!navigator.onLine || !state.models.backbone || !mayCollect(state, 'photo_features')) return;
  await (await import('../models/index.ts')).warmUp(modelAccess(state));
}

/** What the open app does by itself. Whatever fails is tried again when it next wakes. */
export function useUpkeep(session: Session): void {
  const { state, phase, waiting, now } = session;
  const collecting = Boolean(phase) && !mustConsentAgain(state);

  const wake = useEffectEvent(() => {
    if (!isVisible()) return;
    syncSoon();
    void Promise.allSettled([
      clearNotifications(),
      ...(collecting ? [noteZone(phoneZone()), renewPush(state.pushKey)] : []),
    ]);
    prepareModels();
  });
  const prepareModels = useEffectEvent(() => {
    if (collecting) warmUpModels(session).catch(() => {});
  });
  const poll = useEffectEvent(() => {
    if (isVisible() && (waiting.reports + waiting.motion > 0 || now - state.now > REFRESH_MS)) syncSoon();
  });

  useEffect(() => {
    void Promise.allSettled([keepStorage(), dropOldDrafts()]);
    wake();
    const listening = new AbortController();
    addEventListener('online', () => wake(), listening);
    document.addEventListener('visibilitychange', () => wake(), listening);
    const timer = setInterval(() => poll(), RETRY_MS);
    return () => {
      listening.abort();
      clearInterval(timer);
    };
  }, []);

  const backbone = collecting && mayCollect(state, 'photo_features') && state.models.backbone?.id;
  useEffect(() => {
    if (backbone) prepareModels();
  }, [backbone]);

  const sampling = collecting && mayCollect(state, 'motion');
  useEffect(() => (sampling ? sampleMotion() : undefined), [sampling]);
}
