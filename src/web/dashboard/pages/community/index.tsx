import type { ReactNode } from 'react';
import { SECOND } from '../../../../core/time.ts';
import type { Overview } from '../../../../server/community/contract.ts';
import { go, Loaded, Notice, PageHeader, type PageProps, Tabs, useApi, useStudy } from '../../kit.ts';
import './community.css';
import { LabellingTab } from './labelling.tsx';
import { MemberPage } from './member.tsx';
import { MembersTab } from './members.tsx';
import { OverviewTab } from './overview.tsx';
import { RecommendationsTab } from './recommendations.tsx';
import { SourcesTab } from './sources.tsx';

const TABS = [
  { id: 'overview', label: 'Overview', isOpenToAll: true, Content: OverviewTab },
  { id: 'labelling', label: 'Labelling', isOpenToAll: true, Content: LabellingTab },
  { id: 'members', label: 'Members', Content: MembersTab },
  { id: 'recommendations', label: 'Recommendations', Content: RecommendationsTab },
  { id: 'sources', label: 'Sources', Content: SourcesTab },
];

function Community({ tab }: { tab: string | undefined }): ReactNode {
  const { api, canManage, href } = useStudy();
  const query = useApi<Overview>(`${api}/community`, { refreshMs: 5 * SECOND });
  const tabs = TABS.filter(({ isOpenToAll }) => isOpenToAll || canManage);
  const { id, Content } = tabs.find((own) => own.id === tab) ?? tabs[0];
  return (
    <>
      <PageHeader title="Community" lead="What your forum’s posts show, and who may need a hand." />
      <Tabs label="Community" tabs={tabs} value={id} onChange={(to) => go(href('community', to))}>
        <Loaded query={query}>
          {(overview) => (
            <>
              {overview.problem && (
                <Notice tone="danger">
                  The latest posts could not be read, so what follows is out of date. {overview.problem}
                </Notice>
              )}
              <Content overview={overview} />
            </>
          )}
        </Loaded>
      </Tabs>
    </>
  );
}

export default function CommunityPage({ path: [tab, name] }: PageProps): ReactNode {
  return tab === 'members' && name ? <MemberPage name={name} /> : <Community tab={tab} />;
}
