import type { ModelVersion } from '../../../../store/model-versions.node.ts';
import type { VersionedKind } from '../../../../store/schema/training.ts';
import type { Tone } from '../../kit.ts';

interface KindWords {
  label: string;
  /** What a model of this kind is for. */
  purpose: string;
  /** What stands in for a version when none is active, and what that means. */
  none: string;
  withNone: string;
  /** What it learns from. */
  needs: string;
  /** What its evaluation counts. */
  units: [people: string, rows: string];
}

export const KINDS: Record<VersionedKind, KindWords> = {
  risk: {
    label: 'Risk',
    purpose: 'The risk model scores every decision point, and so decides when support may be offered.',
    none: 'The day-one rule',
    withNone:
      'It weighs survey answers and each person’s own pattern by numbers set by hand. It is not fitted to this study.',
    needs: 'surveys and reported cigarettes, with movement, photos and posts where the study has them',
    units: ['People', 'Moments scored'],
  },
  sensors: {
    label: 'Sensors',
    purpose: 'The sensors model lets phones show risk from movement, in the phases that show risk.',
    none: 'No model',
    withNone: 'Phones show no risk from movement.',
    needs: 'motion readings and reported cigarettes',
    units: ['People', 'Windows'],
  },
  photos: {
    label: 'Photos',
    purpose: 'The photos model runs the app’s live camera, in the phases that show risk.',
    none: 'No model',
    withNone: 'Phones offer no live camera.',
    needs: 'photos of surroundings, or their features, and the answers given with them',
    units: ['People', 'Photos'],
  },
  posts: {
    label: 'Posts',
    purpose: 'The posts model guesses from forum posts who has quit, for the Community page.',
    none: 'No model',
    withNone: 'The Community page makes no guesses.',
    needs: 'the forum posts that have been labelled',
    units: ['Authors', 'Posts'],
  },
};

const VERDICTS: Record<string, { words: string; tone: Tone }> = {
  beats: { words: 'Beats its baselines', tone: 'good' },
  mixed: { words: 'Not clearly better', tone: 'caution' },
  'does-not-beat': { words: 'Does not beat its baselines', tone: 'danger' },
  'too-few-people': { words: 'Too few people to tell', tone: 'caution' },
};

export function verdictOf({ evaluation }: ModelVersion): { words: string; tone: Tone } {
  return VERDICTS[evaluation?.outcome ?? ''] ?? { words: 'No evaluation kept', tone: 'neutral' };
}

/** 0 is no model. */
export function nameOf(kind: VersionedKind, version: number): string {
  return version === 0 ? KINDS[kind].none : `Version ${version}`;
}
