import { type ReactNode, useState } from 'react';
import type { Overview } from '../../../../server/monitoring/person.node.ts';
import { dayOf } from '../../../../trial/phases.ts';
import {
  Card,
  Facts,
  formatAgo,
  formatDate,
  formatTime,
  Loaded,
  PageHeader,
  Tabs,
  useApi,
  useStudy,
} from '../../kit.ts';
import { OpenAlerts } from '../today/alerts.tsx';
import { Completed, ConcernBadge, formatDay, PHASE_LABELS } from '../today/words.tsx';
import { Access } from './access.tsx';
import { Health } from './health.tsx';
import { Payment } from './payment.tsx';
import type { Subject } from './subject.ts';
import { TimelineTab } from './timeline.tsx';

const TABS = [
  { id: 'timeline', label: 'Timeline', View: TimelineTab },
  { id: 'health', label: 'Health', View: Health },
  { id: 'payment', label: 'Completion and payment', View: Payment },
  { id: 'access', label: 'Access', View: Access },
];

function Person({ person, api }: Subject): ReactNode {
  const [tab, setTab] = useState(TABS[0]);
  const { now, timezone, phase, withdrawn, quitDate, lastReport, concerns } = person;
  return (
    <>
      <OpenAlerts {...person} />
      <Card>
        <Facts
          items={[
            [
              'Phase',
              withdrawn === null ? PHASE_LABELS[phase] : `Withdrew ${formatDate(withdrawn, timezone)}`,
            ],
            ['Joined', formatDay(person.days.first)],
            ['Quit date', quitDate ? formatDay(dayOf(quitDate)) : 'None'],
            ['Awake', `${person.wakes}–${person.sleeps}${person.prompts ? '' : ', prompts off'}`],
            ['Last report', lastReport === null ? 'Never' : formatAgo(lastReport, now)],
            ['Surveys answered', <Completed key="completion" of={person.completion} />],
          ]}
        />
        {concerns.map(({ kind, detail }) => (
          <p key={kind}>
            <ConcernBadge kind={kind} /> {detail}
          </p>
        ))}
      </Card>
      <Tabs
        label="This participant"
        tabs={TABS}
        value={tab.id}
        onChange={(id) => setTab(TABS.find((own) => own.id === id) ?? tab)}
      >
        <tab.View {...{ person, api }} />
      </Tabs>
    </>
  );
}

export function PersonPage({ id }: { id: string }): ReactNode {
  const study = useStudy();
  const api = `${study.api}/participants/${encodeURIComponent(id)}`;
  const query = useApi<Overview>(`${api}/overview`);
  const { now, timezone } = query.data ?? {};
  return (
    <>
      <PageHeader
        title={id}
        back={{ href: study.href('participants'), label: 'Participants' }}
        lead={
          now && `It is ${formatTime(now, timezone)} for them, in ${timezone}. All times here are theirs.`
        }
      />
      <Loaded query={query}>{(person) => <Person {...{ person, api }} />}</Loaded>
    </>
  );
}
