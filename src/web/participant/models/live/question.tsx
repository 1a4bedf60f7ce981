import { type ReactElement, useState } from 'react';
import type { PhotoLabel } from '../../../../core/records.ts';
import type { ConfirmedSight } from '../../../../signals/photos/personal.ts';
import type { Look } from '../worker/photos.ts';
import { OUTPUTS } from './wording.ts';

interface Props {
  name: PhotoLabel;
  look: Look | undefined;
  /** Changes this output's stored corrections. */
  change(how: (kept: ConfirmedSight[]) => ConfirmedSight[]): Promise<void>;
}

/** Older answers give way, which keeps the fit quick and follows a changing life. */
const MOST_KEPT = 200;

const NOTES = {
  asking: '',
  saved: 'Thank you. It will adjust a little.',
  undone: 'That answer is removed.',
  failed: 'That could not be saved.',
};

export function Question({ name, look, change }: Props): ReactElement {
  const [step, setStep] = useState<keyof typeof NOTES>('asking');
  const save = (how: Parameters<Props['change']>[0], after: keyof typeof NOTES): void => {
    setStep(after);
    change(how).catch(() => setStep('failed'));
  };
  const answer = (label: number): void => {
    if (!look) return;
    const confirmed = { embedding: look.embedding, logOdds: look.logOdds[name], label };
    save((kept) => [...kept, confirmed].slice(-MOST_KEPT), 'saved');
  };
  return (
    <section className="card live-question" aria-labelledby="live-question">
      <h2 id="live-question">Is this right?</h2>
      <fieldset disabled={!look}>
        <legend>{OUTPUTS[name].question}</legend>
        <div className="row">
          <button type="button" className="button" onClick={() => answer(1)}>
            Yes
          </button>
          <button type="button" className="button" onClick={() => answer(0)}>
            No
          </button>
          <button
            type="button"
            className="button"
            disabled={step !== 'saved'}
            onClick={() => save((kept) => kept.slice(0, -1), 'undone')}
          >
            Undo
          </button>
        </div>
      </fieldset>
      <p className="soft" role="status">
        {NOTES[step]}
      </p>
    </section>
  );
}
