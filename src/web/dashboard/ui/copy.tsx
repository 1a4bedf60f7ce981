import { type ReactNode, useState } from 'react';
import { Button } from './controls.tsx';

export function CopyButton({ text, children }: { text: string; children: string }): ReactNode {
  const [copied, setCopied] = useState<string>();
  async function copy(): Promise<void> {
    if (!isSecureContext) throw new Error('Copying needs HTTPS. Select the text and copy it yourself.');
    await navigator.clipboard.writeText(text);
    setCopied(text);
  }
  return (
    <>
      <Button onClick={copy}>{children}</Button>
      <span className="soft" role="status">
        {copied === text && 'Copied'}
      </span>
    </>
  );
}
