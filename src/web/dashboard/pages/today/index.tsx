import type { ReactNode } from 'react';
import { sum } from '../../../../core/numbers.ts';
import { percent, whole } from '../../../../core/text.ts';
import { MINUTE } from '../../../../core/time.ts';
import type { Today } from '../../../../server/monitoring/today.node.ts';
import { Columns, formatDateTime, Loaded, PageHeader, Stat, Stats, useApi, useStudy } from '../../kit.ts';
import { OpenAlerts } from './alerts.tsx';
import { Attention } from './attention.tsx';
import { SurveyCompletionCard } from './completion.tsx';
import { Coverage } from './coverage.tsx';
import { Enrolment } from './enrolment.tsx';
import { NobodyYet } from './nobody.tsx';
import { isTakingPart } from './words.tsx';

function Summary({ people, surveys, alerts }: Today): ReactNode {
  const { protocol } = useStudy();
  const concerned = people.filter(({ concerns }) => concerns.length > 0).length;
  const [answered, asked] = (['answered', 'asked'] as const).map((what) =>
    sum(surveys.map(({ recent }) => recent[what])),
  );
  return (
    <Stats>
      {protocol.alerts && (
        <Stat label="Open alerts" value={whole(alerts.length)} tone={alerts.length > 0 ? 'danger' : 'good'} />
      )}
      <Stat label="Need attention" value={whole(concerned)} tone={concerned > 0 ? 'caution' : 'good'} />
      <Stat
        label="Taking part"
        value={whole(people.filter(isTakingPart).length)}
        note={`of ${whole(people.length)}`}
      />
      <Stat label="Surveys answered" value={percent(answered / asked)} note="in the last 7 days" />
    </Stats>
  );
}

export default function TodayPage(): ReactNode {
  const { api } = useStudy();
  const query = useApi<Today>(`${api}/today`, { refreshMs: 2 * MINUTE });
  return (
    <>
      <PageHeader title="Today" lead={query.data && `As of ${formatDateTime(query.data.now)}, your time`} />
      <Loaded query={query}>
        {(today) =>
          today.people.length === 0 ? (
            <NobodyYet />
          ) : (
            <>
              <OpenAlerts {...today} />
              <Summary {...today} />
              <Attention {...today} />
              <Columns>
                <Enrolment {...today} />
                <SurveyCompletionCard {...today} />
              </Columns>
              <Coverage {...today} />
            </>
          )
        }
      </Loaded>
    </>
  );
}
