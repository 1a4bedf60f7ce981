import type { ReactNode } from 'react';
import { isoDate } from '../../../core/time.ts';
import { dayOf } from '../../../trial/phases.ts';
import { Link } from '../ui/controls.tsx';
import { durationText, startOf } from '../ui/local-time.ts';
import { Screen } from '../ui/screen.tsx';
import { type Session, useSession } from '../ui/session.ts';
import { riskyMoments, savings, smoked, smokeFree } from './figures.ts';
import { Hours, Places } from './patterns.tsx';

function figuresOf({
  state: { protocol, settings, baseline, events },
  now,
  phase,
}: Session): Record<string, string | undefined> {
  const { quitDate } = settings;
  if (!quitDate || now < startOf(quitDate)) {
    const last = smoked(events).at(-1);
    return {
      'Cigarettes logged': smoked(events).length.toLocaleString(),
      'Since the last one': last && phase && durationText(Math.max(0, now - last.time)),
    };
  }
  // Nothing can be logged after the study, so the counting stops there.
  const until = Math.min(now, startOf(isoDate(dayOf(quitDate) + protocol.follow_up_days)));
  const { current, longest } = smokeFree(events, startOf(quitDate), until);
  const { cigarettes, money } = savings(baseline, events, startOf(quitDate), until);
  return {
    'Smoke-free': durationText(current),
    'Longest stretch': durationText(longest),
    'Cigarettes not smoked': cigarettes?.toLocaleString(),
    'Money saved': money?.toLocaleString([], { style: 'currency', currency: protocol.currency }),
  };
}

export function Progress(): ReactNode {
  const session = useSession();
  const { events, protocol } = session.state;
  const moments = riskyMoments(events);
  const figures = Object.entries(figuresOf(session)).filter(([, value]) => value);
  return (
    <Screen
      kicker="From what you have logged"
      title="Your progress"
      actions={<Link to="history">See or correct my log</Link>}
    >
      <dl className="figures">
        {figures.map(([name, value]) => (
          <div key={name} className="card">
            <dt className="soft">{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      <Hours moments={moments} />
      <Places moments={moments} protocol={protocol} />
    </Screen>
  );
}
