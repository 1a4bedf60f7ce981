import { createRoot } from 'react-dom/client';
import { App } from './app.tsx';
import { resumeJoining } from './data/enrolment.ts';
import { reloadStored } from './data/stored.ts';
import { prepareInstalling } from './device/install.ts';
import { watchForUpdates } from './device/updates.ts';

createRoot(document.getElementById('app') as HTMLElement).render(<App />);

if (isSecureContext) {
  prepareInstalling();
  void reloadStored();
  // Either may fail offline or in a private window, and the app works without them.
  void Promise.allSettled([resumeJoining(), watchForUpdates()]);
}
