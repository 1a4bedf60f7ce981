import { Component, type ReactNode, Suspense } from 'react';
import type { Protocol } from '../../../trial/protocol.ts';
import { Button } from './controls.tsx';
import { Help, openHelp } from './help.tsx';
import { href } from './route.ts';
import { Screen } from './screen.tsx';

const ICONS = {
  today: 'M4 11 12 4l8 7v9h-5v-6H9v6H4z',
  progress: 'M5 20v-7m7 7V4m7 16V9',
  settings: 'M4 7h16M4 17h16M9 4v6m6 4v6',
  help: 'M12 20C2 13 3 5 8 5c2 0 3 1 4 3 1-2 2-3 4-3 5 0 6 8-4 15z',
};
const TABS = { today: 'Today', progress: 'Progress', settings: 'Settings' } as const;
export type Tab = keyof typeof TABS;

function Icon({ name }: { name: keyof typeof ICONS }): ReactNode {
  return (
    <svg viewBox="0 0 24 24" aria-hidden="true">
      <path d={ICONS[name]} />
    </svg>
  );
}

/** Keeps a fault in one screen from taking the help button with it. */
class Guard extends Component<{ children: ReactNode }, { failed: boolean }> {
  override state = { failed: false };
  readonly #retry = (): void => this.setState({ failed: false });

  static getDerivedStateFromError(): { failed: boolean } {
    return { failed: true };
  }

  override componentDidMount(): void {
    addEventListener('hashchange', this.#retry);
  }

  override componentWillUnmount(): void {
    removeEventListener('hashchange', this.#retry);
  }

  override render(): ReactNode {
    if (!this.state.failed) return this.props.children;
    return (
      <Screen
        title="This screen could not open"
        actions={
          <Button look="primary" onClick={() => location.reload()}>
            Reload
          </Button>
        }
      >
        <p>Everything that you have logged is safe.</p>
      </Screen>
    );
  }
}

interface Props {
  protocol?: Protocol;
  tabs?: Tab[];
  current?: string;
  cravingHelp?: ReactNode;
  children: ReactNode;
}

export function Frame({ protocol, tabs = [], current, cravingHelp, children }: Props): ReactNode {
  return (
    <>
      <header className="row">
        <span className="soft">{protocol?.title ?? 'Unlit'}</span>
        {protocol?.simulated && <span className="mark">Simulated study</span>}
      </header>
      <main>
        <Guard>
          <Suspense fallback={<Screen title="Opening…" />}>{children}</Suspense>
        </Guard>
      </main>
      <nav aria-label="Main">
        {tabs.map((tab) => (
          <a key={tab} href={href(tab)} aria-current={tab === current ? 'page' : undefined}>
            <Icon name={tab} />
            {TABS[tab]}
          </a>
        ))}
        <button type="button" onClick={openHelp}>
          <Icon name="help" />
          Help
        </button>
      </nav>
      <Help contacts={protocol?.contacts} craving={cravingHelp} />
    </>
  );
}
