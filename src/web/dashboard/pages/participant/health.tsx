import type { ReactNode } from 'react';
import { Card, formatDateTime, Table, useStudy } from '../../kit.ts';
import { Observations } from './observations.tsx';
import type { Subject } from './subject.ts';

export function Health(subject: Subject): ReactNode {
  const limit = useStudy().protocol.follow_ups?.carbon_monoxide_ppm;
  const { alerts, timezone } = subject.person;
  const past = alerts.filter(({ acknowledged }) => acknowledged !== null).reverse();
  return (
    <>
      <Observations
        {...subject}
        kind="carbon_monoxide"
        note={limit === undefined ? undefined : `At a follow-up, ${limit} ppm or more counts as smoking.`}
      />
      <Observations {...subject} kind="adverse_event" />
      {past.length > 0 && (
        <Card title="Past alerts">
          <Table
            label="Past alerts"
            rows={past}
            columns={[
              { header: 'When', cell: ({ time }) => formatDateTime(time, timezone) },
              { header: 'Answer', cell: ({ question, answer }) => `${question} ${answer}` },
              {
                header: 'Acknowledged',
                cell: (own) =>
                  `${formatDateTime(Number(own.acknowledged), timezone)}, by ${own.acknowledgedBy}`,
              },
            ]}
          />
        </Card>
      )}
    </>
  );
}
