import { MINUTE, SECOND } from '../../../core/time.ts';
import { signal } from '../../common/signal.ts';
import { type Burst, columnsOf, type Reading, readingOf } from './burst.ts';
import { isIos, isVisible } from './platform.ts';
import { currentTrigger, endVisit, storeBurst } from './visit.ts';

const BURST_MS = 20 * SECOND;
const MOST_READINGS = 5000;
/** Enough to hold the last full five-minute window, wherever it ends. */
const RECENT_MS = 11 * MINUTE;

export const motionStatus = signal<'silent' | 'needs-tap' | 'denied' | 'sampling'>('silent');
export const recentBursts = signal<Burst[]>([]);

/** Without a tap this succeeds only where the browser already has its answer. */
export async function askForMotion(): Promise<void> {
  const api = globalThis.DeviceMotionEvent as { requestPermission?(): Promise<string> } | undefined;
  const answer = await (api?.requestPermission?.().catch(() => 'prompt') ?? 'granted');
  if (motionStatus.get() === 'sampling') return;
  motionStatus.set(answer === 'granted' ? 'silent' : answer === 'denied' ? 'denied' : 'needs-tap');
}

/** Samples while the page is visible, which is all that a web app may do. Gives the function that stops it. */
export function sampleMotion(): () => void {
  let readings: Reading[] = [];
  let time = 0;

  function cut(): void {
    if (readings.length === 0) return;
    const source = isIos ? 'devicemotion-ios' : 'devicemotion';
    const burst: Burst = {
      id: crypto.randomUUID(),
      kind: 'motion',
      time,
      trigger: currentTrigger(),
      source,
      ...columnsOf(readings),
    };
    readings = [];
    recentBursts.set([...recentBursts.get().filter((old) => old.time > time - RECENT_MS), burst]);
    // A full disk costs this burst, and must not interrupt the person.
    storeBurst(burst).catch(() => {});
  }

  function take(event: DeviceMotionEvent): void {
    const reading = isVisible() && readingOf(event);
    if (!reading) return;
    motionStatus.set('sampling');
    if (readings.length >= MOST_READINGS || reading.timeStamp - readings[0]?.timeStamp >= BURST_MS) cut();
    // Event times stand still while the phone sleeps, so each burst is tied to the clock anew.
    if (readings.length === 0) time = Math.round(Date.now() - performance.now() + reading.timeStamp);
    readings.push(reading);
  }

  function leave(): void {
    cut();
    endVisit();
  }

  const listening = new AbortController();
  addEventListener('devicemotion', take, listening);
  addEventListener('pagehide', leave, listening);
  document.addEventListener('visibilitychange', () => isVisible() || leave(), listening);
  void askForMotion();
  return () => {
    listening.abort();
    leave();
    recentBursts.set([]);
    motionStatus.set('silent');
  };
}
