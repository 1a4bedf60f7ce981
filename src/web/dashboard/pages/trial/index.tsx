import type { ReactNode } from 'react';
import type { TrialView } from '../../../../server/results/index.node.ts';
import {
  Card,
  Columns,
  Empty,
  formatDateTime,
  go,
  Loaded,
  Notice,
  PageHeader,
  type PageProps,
  Table,
  Tabs,
  useStudy,
} from '../../kit.ts';
import { ConsortCard } from './consort.tsx';
import { LockButton, StopSwitch } from './controls.tsx';
import { DeliveryCard, UnavailableCard } from './delivery.tsx';
import { Figures, useFigures } from './figures.tsx';
import { Outcomes } from './outcomes.tsx';
import { BalanceCards, Overview, RandomisationCard } from './randomisation.tsx';
import './trial.css';

const TABS = [
  { id: 'conduct', label: 'Conduct' },
  { id: 'effects', label: 'Effects' },
  { id: 'amendments', label: 'Amendments' },
] as const;

function Amendments({ amendments }: Pick<TrialView, 'amendments'>): ReactNode {
  return (
    <Card
      title="Amendments"
      note="Every change to the protocol, the model or the analysis since the first randomisation."
    >
      <Table
        label="Amendments"
        rows={amendments}
        empty={
          <Empty title="No amendments">
            Once the trial is frozen, each change needs a reason and is listed here.
          </Empty>
        }
        columns={[
          { header: 'When', cell: ({ time }) => <span className="nowrap">{formatDateTime(time)}</span> },
          { header: 'Who', cell: ({ actor }) => actor },
          { header: 'Change', cell: ({ change }) => change },
          { header: 'Reason', cell: ({ reason }) => <span className="paragraphs">{reason}</span> },
        ]}
      />
    </Card>
  );
}

function Trial({ path }: PageProps): ReactNode {
  const { api, href, protocol } = useStudy();
  const query = useFigures<TrialView>(`${api}/trial`);
  const tab = TABS.find(({ id }) => id === path[0])?.id ?? 'conduct';
  return (
    <Tabs label="Parts of the trial" tabs={TABS} value={tab} onChange={(id) => go(href('trial', id))}>
      {tab === 'effects' && <Outcomes />}
      {tab === 'amendments' && (
        <Loaded query={query}>{({ amendments }) => <Amendments amendments={amendments} />}</Loaded>
      )}
      {tab === 'conduct' && (
        <Figures query={query}>
          {(conduct) => (
            <>
              {protocol.intervention && <Overview conduct={conduct} />}
              <ConsortCard consort={conduct.consort} />
              {protocol.intervention && (
                <>
                  <RandomisationCard conduct={conduct} />
                  <BalanceCards balance={conduct.balance} />
                  <Columns>
                    <DeliveryCard delivery={conduct.delivery} />
                    <UnavailableCard conduct={conduct} />
                  </Columns>
                </>
              )}
            </>
          )}
        </Figures>
      )}
    </Tabs>
  );
}

function stageOf(frozen: number | null, locked: number | null): string {
  if (locked !== null)
    return `The data were locked on ${formatDateTime(locked)}. Randomisation and blinding have ended.`;
  if (frozen !== null)
    return `Randomising since ${formatDateTime(frozen)}, when the protocol, the model and the analysis were frozen.`;
  return 'Nobody has been randomised, so the protocol can still change freely.';
}

export default function TrialPage({ path }: PageProps): ReactNode {
  const { protocol, frozen, stopped, locked } = useStudy();
  const isTrial = Boolean(protocol.intervention ?? protocol.follow_ups) || frozen !== null;
  return (
    <>
      <PageHeader
        title="Trial"
        lead={isTrial && stageOf(frozen, locked)}
        actions={
          <>
            <StopSwitch />
            <LockButton />
          </>
        }
      />
      {stopped !== null && (
        <Notice tone="caution">All prompts have been stopped since {formatDateTime(stopped)}.</Notice>
      )}
      {isTrial ? (
        <Trial path={path} />
      ) : (
        <Empty title="This study is not a trial">
          Its protocol has no intervention and no follow-ups. To test support, start a study from the trial
          template.
        </Empty>
      )}
    </>
  );
}
