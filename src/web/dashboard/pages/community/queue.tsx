import { type ReactNode, useEffect, useRef } from 'react';
import { STATUSES, type Status } from '../../../../core/records.ts';
import { Badge, Button, Card, Empty, Loading, Notice } from '../../kit.ts';
import { useQueue } from './use-queue.ts';

const CHOICES: Record<Status, string> = {
  quit: 'Clearly not smoking',
  smoking: 'Clearly smoking',
  unclear: 'Unclear',
};

function Guide(): ReactNode {
  return (
    <details>
      <summary>How to choose</summary>
      <ul>
        <li>
          Judge the writer, at the moment of writing. Praise for someone else’s 50 days says nothing about
          them.
        </li>
        <li>Read between the lines: someone who is choosing a quit date still smokes.</li>
        <li>
          Choose “unclear” whenever you would not trust your own guess. Lines that start with “&gt;” are
          quoted.
        </li>
        <li>
          Do not discuss a post with another coder. Two of you label it apart, and if you differ a third
          decides.
        </li>
      </ul>
    </details>
  );
}

export function QueueCard({ hasModel }: { hasModel: boolean }): ReactNode {
  const { posts, told, count, problem, label, undo, reload } = useQueue();
  const [current] = posts ?? [];
  const keys = useRef<Record<string, (() => void) | undefined>>({});
  keys.current = {
    ...Object.fromEntries(STATUSES.map((status, index) => [index + 1, () => label(status)])),
    u: undo,
  };
  useEffect(() => {
    const onKey = ({ key, repeat, ctrlKey, metaKey, altKey, target }: KeyboardEvent): void => {
      const isTyping = (target as Element).closest('input, select, textarea, dialog');
      if (!(repeat || ctrlKey || metaKey || altKey || isTyping)) keys.current[key.toLowerCase()]?.();
    };
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);
  return (
    <Card
      title="Is the writer of this post smoking?"
      note={`Posts that another coder has begun come first, and then ${hasModel ? 'those that the model is least sure of' : 'a random sample'}.`}
      actions={count > 0 && <Badge tone="good">{count} done</Badge>}
    >
      {current && (
        <>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a long post scrolls by keyboard */}
          <article key={current.wording} className="queued" aria-label="The post" tabIndex={0}>
            <div className="row">
              <Badge>{current.isReply ? 'A reply' : 'Opens a thread'}</Badge>
              <strong>{current.title}</strong>
            </div>
            <p className="paragraphs">{current.text}</p>
          </article>
          <p className="unseen" aria-live="polite">
            {current.text || current.title}
          </p>
          <div className="label-choices">
            {STATUSES.map((status, index) => (
              <Button key={status} aria-keyshortcuts={String(index + 1)} onClick={() => label(status)}>
                <kbd aria-hidden>{index + 1}</kbd>
                {CHOICES[status]}
              </Button>
            ))}
          </div>
        </>
      )}
      {!posts && !problem && <Loading />}
      {(posts ? !current : problem) && (
        <Empty title="Nothing for you to label" action={<Button onClick={reload}>Look again</Button>}>
          New posts come here as they are written, and so do any that were edited or need a tie-breaker.
        </Empty>
      )}
      {problem && <Notice tone="danger">{problem}</Notice>}
      <div className="row spread">
        <span className="soft" role="status">
          {told}
        </span>
        <Button small look="quiet" aria-keyshortcuts="U" disabled={!undo} onClick={undo}>
          <kbd aria-hidden>U</kbd>
          Undo
        </Button>
      </div>
      <Guide />
    </Card>
  );
}
