import type { ReactNode } from 'react';
import { capitalise, whole } from '../../../../core/text.ts';
import { STATUSES } from '../../../../trial/abstinence/status.ts';
import type { AbstinenceSummary, FollowUpResult, Rates } from '../../../../trial/abstinence/summary.ts';
import { differenceText, measureName, shareText } from '../../../../trial/abstinence/wording.ts';
import { Card, Columns, Empty, Notice } from '../../kit.ts';
import { COLOURS } from '../../ui/chart.tsx';
import { Intervals, TextTable } from './intervals.tsx';

const FLOW = {
  due: 'Due, and analysed',
  answered: 'Answered',
  stillOpen: 'Can still answer',
  lost: 'Lost to follow-up',
  withdrawn: 'Withdrawn',
  notYetDue: 'Not yet due',
} as const;

function Measure({ rates, day }: { rates: Rates; day: number }): ReactNode {
  const { arms, differences, verified } = rates;
  const statuses = STATUSES.filter((status) => verified || status !== 'unverified');
  return (
    <div>
      <h3>{measureName(rates)}</h3>
      {differences.map((own) => (
        <p key={own.arm}>{capitalise(differenceText(own))}.</p>
      ))}
      <Intervals
        x={{ domain: [0, 1], tickFormat: '%', label: null }}
        rows={arms.map((own) => ({
          ...own,
          label: capitalise(own.arm),
          text: `${whole(own.abstinent)} of ${whole(own.due)}, ${shareText(own)}`,
          colour: own.arm === 'control' ? COLOURS.soft : COLOURS.accent,
        }))}
        table={
          <TextTable
            label={`${measureName(rates)} at day ${day}`}
            rows={[
              ['Status', ...arms.map(({ arm }) => capitalise(arm))],
              ...statuses.map((status) => [capitalise(status), ...arms.map((own) => whole(own[status]))]),
            ]}
          />
        }
      />
    </div>
  );
}

function FollowUp({ day, flow, rates }: FollowUpResult): ReactNode {
  return (
    <Card
      title={`Abstinence at day ${day}`}
      note="With 95% intervals. A missing answer counts as smoking, and so does one that a log or a reading contradicts."
    >
      {rates.length === 0 ? (
        <Empty title="Nobody is due yet" />
      ) : (
        <>
          <Columns>
            {rates.map((own) => (
              <Measure key={measureName(own)} rates={own} day={day} />
            ))}
          </Columns>
          <TextTable
            label={`Follow-up at day ${day}`}
            rows={[
              ['People', ...flow.map(({ arm }) => capitalise(arm))],
              ...Object.entries(FLOW).map(([part, label]) => [
                label,
                ...flow.map((own) => whole(own[part as keyof typeof FLOW])),
              ]),
            ]}
          />
        </>
      )}
    </Card>
  );
}

export function AbstinenceCards({ followUps, warnings }: AbstinenceSummary): ReactNode {
  return (
    <>
      {warnings.length > 0 && <Notice>{warnings.join(' ')}</Notice>}
      {followUps.map((own) => (
        <FollowUp key={own.day} {...own} />
      ))}
    </>
  );
}
