import { type ReactElement, useMemo, useState } from 'react';
import type { PhotoLabel } from '../../../../core/records.ts';
import { riskFrom } from '../../../../evaluation/calibration.ts';
import { type ConfirmedSight, fitPersonal, personalLogOdds } from '../../../../signals/photos/personal.ts';
import { steadyPercent } from './steady.ts';
import type { Live } from './use-live.ts';
import { likelihoodOf, OUTPUTS } from './wording.ts';

interface Props {
  name: PhotoLabel;
  seen: Live['seen'];
  confirmed: ConfirmedSight[] | undefined;
  chosen: boolean;
  onChoose(): void;
}

/** One output's risk, with the person's corrections. Choosing it turns the heat map and the question to it. */
export function Estimate({ name, seen, confirmed, chosen, onChoose }: Props): ReactElement {
  const variance = seen?.outputs.find((own) => own.name === name)?.personalVariance ?? 0;
  const personal = useMemo(
    () => (confirmed?.length ? fitPersonal(confirmed, variance) : { weights: [], intercept: 0 }),
    [confirmed, variance],
  );
  const [shown, setShown] = useState<number>();
  const sight = seen && { embedding: seen.look.embedding, logOdds: seen.look.logOdds[name] };
  const percent = sight && steadyPercent(shown, riskFrom(personalLogOdds(personal, sight)));
  if (percent !== shown) setShown(percent);

  const { title } = OUTPUTS[name];
  return (
    <div>
      <label className="live-estimate">
        <input type="radio" name="live-output" checked={chosen} onChange={onChoose} />
        <span>{title}</span>
        <span className="soft">{percent ? `${likelihoodOf(percent)}, ${percent}%` : ''}</span>
        <span className="live-bar" aria-hidden="true">
          <span style={{ transform: `scaleX(${(percent ?? 0) / 100})` }} />
        </span>
      </label>
      {/* A screen reader hears only the words, and only for the chosen output, or it would never be quiet. */}
      <span className="unseen" aria-live="polite">
        {chosen && percent ? `${title}: ${likelihoodOf(percent)}` : ''}
      </span>
    </div>
  );
}
