import { type ReactNode, useEffect, useState } from 'react';
import type { ParticipantState } from '../../../server/contract.ts';
import { mayCollect } from '../../../trial/consent.ts';
import type { Photo } from '../data/database.ts';
import { modelAccess } from '../device/model-access.ts';
import { Button } from '../ui/controls.tsx';
import { Screen } from '../ui/screen.tsx';
import { useSession } from '../ui/session.ts';
import { TaskButton } from '../ui/task.tsx';
import { frameOf, Viewfinder } from './viewfinder.tsx';

function takesFeatures(state: ParticipantState): boolean {
  return mayCollect(state, 'photo_features') && Boolean(state.models.backbone);
}

export function takesPhotos(state: ParticipantState): boolean {
  return takesFeatures(state) || mayCollect(state, 'photos');
}

/** Only the parts that may be sent are kept. The photo itself is never stored otherwise. */
async function partsOf(state: ParticipantState, photo: Blob): Promise<Photo> {
  const { photoFeatures, bareJpeg } = await import('../models/index.ts');
  const [features, jpeg] = await Promise.all([
    takesFeatures(state) ? photoFeatures(modelAccess(state), photo).catch(() => undefined) : undefined,
    mayCollect(state, 'photos') ? bareJpeg(photo).catch(() => undefined) : undefined,
  ]);
  if (features || jpeg) return { features, jpeg };
  throw new Error(
    'This photo could not be read. The first one needs a connection. You can try again or skip it.',
  );
}

function Preview({ photo }: { photo: Blob }): ReactNode {
  const [address, setAddress] = useState<string>();
  useEffect(() => {
    const made = URL.createObjectURL(photo);
    setAddress(made);
    return () => URL.revokeObjectURL(made);
  }, [photo]);
  return <img className="photo" src={address} alt="What you photographed" />;
}

interface Props {
  title: string;
  intro?: ReactNode;
  done(photo: Photo): void;
}

export function PhotoStep({ title, intro, done }: Props): ReactNode {
  const { state } = useSession();
  const [camera, setCamera] = useState<'off' | 'unavailable' | 'starting' | HTMLVideoElement>('off');
  const [photo, setPhoto] = useState<Blob>();
  const skip = (
    <Button look="quiet" onClick={() => done({})}>
      Skip the photo
    </Button>
  );

  if (photo)
    return (
      <Screen
        kicker={title}
        title="Is nobody in it?"
        actions={
          <>
            <TaskButton key="use" look="primary" work={() => partsOf(state, photo).then(done)}>
              Use this photo
            </TaskButton>
            <div className="row">
              <Button look="quiet" onClick={() => setPhoto(undefined)}>
                Take another
              </Button>
              {skip}
            </div>
          </>
        }
      >
        <Preview photo={photo} />
      </Screen>
    );

  if (camera !== 'off' && camera !== 'unavailable') {
    const take = async (): Promise<void> => {
      if (camera === 'starting') return;
      setPhoto(await frameOf(camera));
      setCamera('starting');
    };
    return (
      <Screen
        kicker={title}
        title="Point at your surroundings"
        actions={
          <>
            <TaskButton look="primary" disabled={camera === 'starting'} work={take}>
              Take the photo
            </TaskButton>
            {skip}
          </>
        }
      >
        <Viewfinder onReady={setCamera} onEnd={(reason) => setCamera(reason === 'hidden' ? 'off' : reason)} />
      </Screen>
    );
  }

  const open =
    camera === 'off' ? (
      <Button look="primary" onClick={() => setCamera('starting')}>
        Open the camera
      </Button>
    ) : (
      <label className="button primary">
        Use your phone’s camera app
        <input
          className="unseen"
          type="file"
          accept="image/*"
          capture="environment"
          onChange={({ target }) => setPhoto(target.files?.[0])}
        />
      </label>
    );
  return (
    <Screen
      kicker={title}
      title="Photograph where you are"
      actions={
        <>
          {open}
          {skip}
        </>
      }
    >
      {intro}
      <p className="notice">Never photograph people, or anything private such as a screen or a letter.</p>
      <p className="soft">
        {mayCollect(state, 'photos')
          ? 'The photo is sent to the study, without its location or other hidden details.'
          : 'The photo stays on your phone and is not saved. Only numbers worked out from it are sent.'}
      </p>
      {camera === 'unavailable' && <p role="alert">The app could not open the camera itself.</p>}
    </Screen>
  );
}
