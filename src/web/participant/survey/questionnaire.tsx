import { type ReactNode, useState } from 'react';
import { fits } from '../../../trial/answers.ts';
import type { Answers, Item } from '../../../trial/items.ts';
import { useTask } from '../../common/task.ts';
import { Button } from '../ui/controls.tsx';
import { Screen } from '../ui/screen.tsx';
import { Problem } from '../ui/task.tsx';
import { type Answer, Question, takesOneTap } from './question.tsx';

interface Props {
  title: string;
  items: Item[];
  initial?: Answers;
  /** Shown with the first question. */
  intro?: ReactNode;
  /** Shown with every question, for the answers so far. */
  note?(answers: Answers): ReactNode;
  finishLabel: string;
  onProgress?(answers: Answers): void;
  finish(answers: Answers): Promise<unknown>;
}

function withAnswer(answers: Answers, { id }: Item, value: Answer): Answers {
  const others = Object.fromEntries(Object.entries(answers).filter(([other]) => other !== id));
  return value === undefined ? others : { ...others, [id]: value };
}

/** One question at a time. A tap answers and moves on, but nothing is final before the last button. */
export function Questionnaire({
  title,
  items,
  initial = {},
  intro,
  note,
  finishLabel,
  onProgress,
  finish,
}: Props): ReactNode {
  const [answers, setAnswers] = useState(initial);
  const [index, setIndex] = useState(() =>
    Math.min(items.findLastIndex(({ id }) => Object.hasOwn(initial, id)) + 1, items.length - 1),
  );
  const task = useTask();
  const item = items[index];
  const isLast = index === items.length - 1;
  const value = Object.hasOwn(answers, item.id) ? answers[item.id] : undefined;

  function moveOn(given: Answer): void {
    const next = withAnswer(answers, item, given);
    setAnswers(next);
    if (isLast) task.run(() => finish(next));
    else {
      onProgress?.(next);
      setIndex(index + 1);
    }
  }

  function change(given: Answer): void {
    if (takesOneTap(item) && !isLast) moveOn(given);
    else setAnswers(withAnswer(answers, item, given));
  }

  return (
    <Screen
      title={item.question}
      kicker={items.length > 1 ? `${title} · ${index + 1} of ${items.length}` : title}
    >
      {items.length > 1 && <progress value={index + 1} max={items.length} aria-label="Questions" />}
      {note?.(answers) || (index === 0 && intro)}
      <form
        key={item.id}
        className={`actions question ${takesOneTap(item) ? 'tapped' : ''}`}
        onSubmit={(event) => {
          event.preventDefault();
          const given = item.type === 'choices' ? (value ?? []) : value;
          if (given === undefined ? item.optional : fits(item, given)) moveOn(given);
        }}
      >
        <Question item={item} value={value} change={change} />
        <Problem problem={task.problem} />
        <div className="row">
          <Button look="quiet" disabled={index === 0} onClick={() => setIndex(index - 1)}>
            Back
          </Button>
          {item.optional && (
            <Button look="quiet" onClick={() => moveOn(undefined)}>
              Skip
            </Button>
          )}
          {(isLast || !takesOneTap(item)) && (
            <button
              type="submit"
              className="button primary"
              aria-busy={task.busy}
              disabled={takesOneTap(item) && value === undefined}
            >
              {isLast ? finishLabel : 'Next'}
            </button>
          )}
        </div>
      </form>
    </Screen>
  );
}
