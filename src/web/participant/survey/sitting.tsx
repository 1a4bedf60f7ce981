import { type ReactNode, useCallback, useState } from 'react';
import { alertsFor } from '../../../trial/alerts.ts';
import type { Answers } from '../../../trial/items.ts';
import type { Survey } from '../../../trial/protocol.ts';
import { useLoaded } from '../../common/task.ts';
import { allowedPhoto } from '../data/consent.ts';
import type { Draft } from '../data/database.ts';
import { readDraft, saveDraft } from '../data/drafts.ts';
import { type Submission, submitAnswers } from '../data/reports.ts';
import { expectDecision } from '../device/upkeep.ts';
import { show } from '../ui/route.ts';
import { useSession } from '../ui/session.ts';
import { Problem } from '../ui/task.tsx';
import { PhotoStep, takesPhotos } from './photo-step.tsx';
import { Questionnaire } from './questionnaire.tsx';
import { WorryNote } from './worry.tsx';

interface Props {
  about: Pick<Submission, 'survey' | 'prompt' | 'event'>;
  survey: Survey;
  intro?: ReactNode;
  /** Shown in place of a survey that was not begun in time. */
  tooLate?: ReactNode;
  onDone?(): void;
}

function Answering({
  about,
  survey,
  intro,
  tooLate,
  onDone,
  draftKey,
  saved,
}: Props & { draftKey: string; saved?: Draft }): ReactNode {
  const { state } = useSession();
  const [draft, setDraft] = useState(
    saved ?? { survey, protocolVersion: state.protocolVersion, started: Date.now(), answers: {} },
  );
  const [missed] = useState(Boolean(tooLate) && !saved);
  if (missed) return tooLate;

  function keep(changes: Partial<Draft>): void {
    setDraft({ ...draft, ...changes });
    // Only resuming depends on it. A failure to save the answers themselves is shown.
    saveDraft(draftKey, { ...draft, ...changes }).catch(() => {});
  }

  const isWorrying = (answers: Answers): boolean =>
    alertsFor(state.protocol, about.survey, answers).length > 0;

  async function finish(answers: Answers): Promise<void> {
    const { protocolVersion, photo } = draft;
    await submitAnswers({ ...about, protocolVersion, answers, photo: allowedPhoto(state, photo) }, draftKey);
    if (state.protocol.intervention?.decision_points.after_surveys.includes(about.survey)) expectDecision();
    if (isWorrying(answers)) show('someone-now');
    else onDone?.();
  }

  const { title, items, photo } = draft.survey;
  const withPhoto = Boolean(photo) && takesPhotos(state);
  if (withPhoto && !draft.photo)
    return <PhotoStep title={title} intro={intro} done={(taken) => keep({ photo: taken })} />;
  return (
    <Questionnaire
      title={title}
      items={items}
      initial={draft.answers}
      intro={withPhoto ? undefined : intro}
      note={(answers) => isWorrying(answers) && <WorryNote />}
      finishLabel="Finish"
      onProgress={(answers) => keep({ answers })}
      finish={finish}
    />
  );
}

/** One survey from its photo to its last answer. It resumes where it was after a reload or an update. */
export function Sitting(props: Props): ReactNode {
  const draftKey = props.about.prompt ?? props.about.event ?? props.about.survey;
  const { value, problem } = useLoaded(
    useCallback(async () => ({ draftKey, saved: await readDraft(draftKey) }), [draftKey]),
  );
  return value?.draftKey === draftKey ? (
    <Answering key={draftKey} {...props} {...value} />
  ) : (
    <Problem problem={problem} />
  );
}
