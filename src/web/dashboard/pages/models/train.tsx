import type { ReactNode } from 'react';
import type { TrainingRequest } from '../../../../server/models/training.node.ts';
import type { VersionedKind } from '../../../../store/schema/training.ts';
import { Confirm, Field, Options, post, useStudy, type Values } from '../../kit.ts';
import { KINDS } from './words.ts';

/** The first of each is the default. */
const METHODS: Partial<Record<VersionedKind, Record<string, string>>> = {
  sensors: { blend: 'Trees and a network', trees: 'Trees alone, which is much quicker' },
  photos: { quiteye: 'The photo and its context', 'image-only': 'The photo alone' },
  posts: { linear: 'Words and phrases', encoder: 'Also a language model, which is slow and downloads 90 MB' },
};
const BACKBONES = { '': 'MobileNetV2', 'facebook/dinov2-small': 'DINOv2' };

function Choice({ label, hint, name, among }: ChoiceProps): ReactNode {
  return (
    <Field label={label} hint={hint}>
      <select name={name}>
        <Options of={Object.entries(among)} />
      </select>
    </Field>
  );
}

interface ChoiceProps {
  label: string;
  hint?: string;
  name: string;
  among: Record<string, string>;
}

function requestFor(
  kind: VersionedKind,
  { model, folds, horizon, backbone, inApp }: Values,
): TrainingRequest {
  return {
    kind,
    model,
    folds: folds ? Number(folds) : undefined,
    horizon: horizon ? Number(horizon) : undefined,
    sensors: inApp ? ['acc', 'gyro', 'time'] : undefined,
    backbone: (backbone || undefined) as TrainingRequest['backbone'],
  };
}

export function Train({ kind, disabled }: { kind: VersionedKind; disabled: boolean }): ReactNode {
  const { api, protocol } = useStudy();
  const methods = METHODS[kind];
  return (
    <Confirm
      look="primary"
      disabled={disabled}
      label={`Train a ${kind} model`}
      title={`Train a ${kind} model`}
      confirm="Start training"
      onConfirm={(values) => post(`${api}/training`, requestFor(kind, values))}
    >
      <p>
        It learns from {KINDS[kind].needs}. The result is a new version with a report, which is not used until
        someone activates it.
      </p>
      {methods && <Choice label="Method" name="model" among={methods} />}
      {kind === 'risk' && (
        <Field
          label="Minutes to look ahead"
          hint="Live calibration needs this to equal the window of the trial’s outcome."
        >
          <input
            name="horizon"
            type="number"
            min={2}
            max={1440}
            required
            defaultValue={protocol.intervention?.outcome?.window_minutes ?? 60}
          />
        </Field>
      )}
      {kind === 'sensors' && (
        <Field
          label="Only the sensors that the app has"
          hint="A browser has no magnetometer or light sensor."
        >
          <input name="inApp" type="checkbox" defaultChecked />
        </Field>
      )}
      {kind === 'photos' && (
        <Choice
          label="Backbone"
          hint="The one that the study was set up with. It is downloaded if this server does not have it."
          name="backbone"
          among={BACKBONES}
        />
      )}
      <Field
        label="Folds"
        hint="People are split into this many groups, each tested in turn. Fewer is quicker."
      >
        <input name="folds" type="number" min={2} max={20} placeholder="5" />
      </Field>
    </Confirm>
  );
}
