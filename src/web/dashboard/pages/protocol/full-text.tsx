import { type ReactNode, useEffect, useRef } from 'react';
import { Button, Card, saveFile } from '../../kit.ts';
import type { Draft } from './draft.ts';

interface FullTextProps {
  draft: Draft;
  readOnly: boolean;
  /** Each new one puts the cursor on its line. */
  jump: { line: number } | undefined;
}

export function FullText({ draft: { text, checked, edit }, readOnly, jump }: FullTextProps): ReactNode {
  const area = useRef<HTMLTextAreaElement>(null);
  const gutter = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const element = area.current;
    if (!jump || !element) return;
    const lines = element.value.split('\n');
    const start = lines.slice(0, jump.line - 1).reduce((sum, line) => sum + line.length + 1, 0);
    element.focus();
    element.setSelectionRange(start, start + (lines[jump.line - 1]?.length ?? 0));
    element.scrollTop = (element.scrollHeight * jump.line) / lines.length - element.clientHeight / 2;
  }, [jump]);
  const lines = text.split('\n').map((_, index) => index + 1);
  return (
    <Card
      title="Full text"
      note="Every setting, in YAML. Spaces at the start of a line matter, and # begins a comment."
      actions={
        <Button small onClick={() => saveFile('study.yaml', new Blob([text]))}>
          Download
        </Button>
      }
    >
      <div className="editor">
        <div ref={gutter} aria-hidden>
          {lines.map((line) => (
            <div key={line} className={line === checked.fault?.line ? 'danger' : undefined}>
              {line}
            </div>
          ))}
        </div>
        <textarea
          ref={area}
          aria-label="Protocol"
          aria-invalid={Boolean(checked.fault)}
          wrap="off"
          spellCheck={false}
          autoCapitalize="off"
          readOnly={readOnly}
          value={text}
          onChange={({ target }) => edit(target.value)}
          onScroll={({ currentTarget }) => gutter.current?.scrollTo(0, currentTarget.scrollTop)}
        />
      </div>
    </Card>
  );
}
