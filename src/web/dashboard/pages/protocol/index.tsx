import { type ReactNode, useState } from 'react';
import type { ProtocolSource } from '../../../../server/accounts/protocols.node.ts';
import { Badge, Empty, formatDate, Loaded, Notice, PageHeader, Tabs, useApi, useStudy } from '../../kit.ts';
import { Lazy } from '../../ui/lazy.tsx';
import { useDraft } from './draft.ts';
import { FullText } from './full-text.tsx';
import { History } from './history.tsx';
import './protocol.css';
import { SaveBar } from './save-bar.tsx';
import { Settings } from './settings.tsx';

const loadPreview = () => import('./preview.tsx');

const TABS = [
  { id: 'settings', label: 'Settings' },
  { id: 'text', label: 'Full text' },
  { id: 'preview', label: 'Preview' },
  { id: 'history', label: 'History' },
] as const;

function Editor({ source }: { source: ProtocolSource }): ReactNode {
  const { canManage } = useStudy();
  const draft = useDraft(source);
  const [{ tab, jump }, setView] = useState<{ tab: (typeof TABS)[number]['id']; jump?: { line: number } }>({
    tab: 'settings',
  });
  const { protocol } = draft.checked;
  return (
    <>
      {draft.basedOn !== source.version && (
        <Notice tone="caution">
          Someone saved version {source.version} after you began. See it under History, download your text if
          you want to keep it, and discard your changes.
        </Notice>
      )}
      <Tabs label="Protocol" tabs={TABS} value={tab} onChange={(id) => setView({ tab: id })}>
        {tab === 'settings' && (
          <Settings key={draft.generation} draft={draft} staff={source.staff} disabled={!canManage} />
        )}
        {tab === 'text' && <FullText draft={draft} readOnly={!canManage} jump={jump} />}
        {tab === 'preview' &&
          (protocol ? (
            <Lazy load={loadPreview} props={{ protocol }} />
          ) : (
            <Empty title="Correct the protocol to see a day" />
          ))}
        {tab === 'history' && <History history={source.history} />}
      </Tabs>
      {draft.isEdited && (
        <SaveBar draft={draft} onJump={(line) => setView({ tab: 'text', jump: { line } })} />
      )}
    </>
  );
}

export default function ProtocolPage(): ReactNode {
  const { api, version, frozen, canManage } = useStudy();
  const lead =
    frozen === null
      ? 'What the study asks, and when. Each save is a new version.'
      : `Frozen at the first randomisation, on ${formatDate(frozen)}. A change is now an amendment, with a reason.`;
  return (
    <>
      <PageHeader
        title="Protocol"
        lead={canManage ? lead : 'What the study asks, and when. Your role can read it, but not change it.'}
        actions={
          <span role="status">
            <Badge tone="good">Version {version} in use</Badge>
          </span>
        }
      />
      <Loaded query={useApi<ProtocolSource>(`${api}/protocol`)}>
        {(source) => <Editor source={source} />}
      </Loaded>
    </>
  );
}
