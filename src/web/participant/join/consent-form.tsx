import { type ReactNode, useState } from 'react';
import type { Consent } from '../../../server/contract.ts';
import type { ConsentKind, Protocol } from '../../../trial/protocol.ts';
import { Tick } from '../ui/controls.tsx';
import { TaskForm } from '../ui/task.tsx';

const NAMES: Record<ConsentKind, string> = {
  reports: 'I agree to take part, and to share my logs and answers',
  motion: 'Also share motion (optional)',
  photo_features: 'Also share numbers from my photos (optional)',
  forum: 'Also share my forum posts, linked to my study data (optional)',
  photos: 'Also share the photos themselves (optional)',
};

interface Props {
  protocol: Protocol;
  /** Without it nothing is ticked. */
  given?: Consent;
  submit: string;
  work(consent: Consent): Promise<unknown>;
  others?: ReactNode;
}

export function ConsentForm({ protocol, given, submit, work, others }: Props): ReactNode {
  const { version, information, kinds: wordings } = protocol.consent;
  const offered = (Object.keys(NAMES) as ConsentKind[]).filter((kind) => wordings[kind]);
  const [ticked, setTicked] = useState(given?.kinds ?? []);
  return (
    <TaskForm
      submit={submit}
      others={others}
      work={() => work({ version, kinds: offered.filter((kind) => ticked.includes(kind)) })}
    >
      <p className="paragraphs">{information}</p>
      <fieldset className="stack">
        <legend>What you share</legend>
        {offered.map((kind) => (
          <Tick
            key={kind}
            label={NAMES[kind]}
            hint={wordings[kind]}
            required={kind === 'reports'}
            checked={ticked.includes(kind)}
            onTick={(on) => setTicked(on ? [...ticked, kind] : ticked.filter((other) => other !== kind))}
          />
        ))}
      </fieldset>
      <p className="soft">
        You can change these in Settings at any time. This is version {version} of the consent form.
      </p>
    </TaskForm>
  );
}
