import { type ReactElement, useEffect, useState } from 'react';
import { PHOTO_LABELS, type PhotoLabel } from '../../../../core/records.ts';
import type { ModelAccess } from '../files.ts';
import { type Corrections, changeCorrections, readCorrections } from './corrections.ts';
import { Estimate } from './estimate.tsx';
import { Question } from './question.tsx';
import { useLive } from './use-live.ts';
import type { Fault } from './watch.ts';
import { FAULTS } from './wording.ts';
import './live.css';

interface Props {
  access: ModelAccess;
  model: string;
  names: PhotoLabel[];
}

function QuitEye({ access, model, names }: Props): ReactElement {
  const { participant } = access.state;
  const [camera, setCamera] = useState<'off' | 'on' | Fault>('off');
  const [chosen, setChosen] = useState(names[0]);
  const [corrections, setCorrections] = useState<Corrections>({});
  const on = camera === 'on';
  const { video, heat, seen } = useLive(access, chosen, on, setCamera);
  useEffect(() => {
    // Without storage the estimates are simply not personal.
    readCorrections({ participant, model }).then(setCorrections, () => undefined);
  }, [participant, model]);
  const correct = (change: (kept: Corrections) => Corrections): Promise<void> =>
    changeCorrections({ participant, model }, change).then(setCorrections);

  return (
    <div className="live">
      {on ? (
        <>
          <div className="live-view">
            <div role="img" aria-label="The camera’s picture, with a heat map over it">
              <video ref={video} muted playsInline />
              <canvas ref={heat} hidden={!seen} />
            </div>
          </div>
          <p className="soft live-caption" role="status">
            {seen
              ? 'Red raises the estimate, and blue lowers it.'
              : 'Getting ready. The first time is slower.'}
          </p>
          <fieldset className="card live-estimates" aria-label="What this place looks like">
            {names.map((name) => (
              <Estimate
                key={name}
                name={name}
                seen={seen}
                confirmed={corrections[name]}
                chosen={name === chosen}
                onChoose={() => setChosen(name)}
              />
            ))}
          </fieldset>
          <Question
            key={chosen}
            name={chosen}
            look={seen?.look}
            change={(how) => correct((kept) => ({ ...kept, [chosen]: how(kept[chosen] ?? []) }))}
          />
        </>
      ) : (
        <p>
          Point the camera at your surroundings to see how much they look like places where people smoke.
          Never use it while driving, and do not point it at people.
        </p>
      )}
      {camera !== 'on' && camera !== 'off' && (
        <p className="card" role="alert">
          {FAULTS[camera]}
        </p>
      )}
      <button
        type="button"
        className={on ? 'button' : 'button primary'}
        onClick={() => setCamera(on ? 'off' : 'on')}
      >
        {on ? 'Stop the camera' : camera === 'off' ? 'Start the camera' : 'Try again'}
      </button>
      <p className="soft">
        The picture never leaves your phone and is not saved. Your answers here stay on your phone too.
      </p>
      <p className="soft">
        These are estimates about a place, not about what you will do, and they can be wrong.
        {names.includes('smoking') &&
          ' The smoking estimate is relative to how the study took its photos: one at each cigarette, which makes smoking look more common than it is. Use it to compare places.'}
      </p>
      {Object.values(corrections).some(({ length }) => length > 0) && (
        <button type="button" className="button" onClick={() => correct(() => ({}))}>
          Forget my answers
        </button>
      )}
    </div>
  );
}

/** Shows the outputs that the server allows, and no others. */
export function LiveCamera({ access }: { access: ModelAccess }): ReactElement {
  const { photos } = access.state.models;
  const names = PHOTO_LABELS.filter((name) => photos?.outputs.includes(name));
  if (!photos || names.length === 0) return <p>The camera has nothing to show in this part of the study.</p>;
  return <QuitEye key={`${photos.id} ${names}`} access={access} model={photos.id} names={names} />;
}
