import { useDeferredValue, useMemo, useState } from 'react';
import type { ProtocolSource } from '../../../../server/accounts/protocols.node.ts';
import type { Protocol } from '../../../../trial/protocol.ts';
import { useStudy, useViewer } from '../../kit.ts';
import { type Checked, check } from './yaml.ts';

interface Edit {
  text: string;
  /** The version that it began as. */
  basedOn: number;
}

export interface Draft extends Edit {
  isEdited: boolean;
  checked: Checked;
  /** What the text last meant, while it has a fault. */
  lastValid: Protocol;
  /** Rises when the text is replaced whole, so that fields start again. */
  generation: number;
  edit(text: string): void;
  discard(): void;
}

/** Unsaved edits last as long as the tab, through other pages and signing in again. */
export function useDraft(source: ProtocolSource): Draft {
  const study = useStudy();
  const key = JSON.stringify([useViewer().name, study.id]);
  const [own, setOwn] = useState<Edit | null>(() => JSON.parse(sessionStorage.getItem(key) ?? 'null'));
  const [discards, setDiscards] = useState(0);
  const { text, basedOn } = own ?? { text: source.text, basedOn: source.version };
  const settled = useDeferredValue(text);
  const checked = useMemo(() => check(settled), [settled]);
  const [lastValid, setLastValid] = useState(study.protocol);
  if (checked.protocol && checked.protocol !== lastValid) setLastValid(checked.protocol);
  return {
    text,
    basedOn,
    checked,
    lastValid,
    isEdited: own !== null,
    generation: discards + basedOn,
    edit(next) {
      setOwn({ text: next, basedOn });
      sessionStorage.setItem(key, JSON.stringify({ text: next, basedOn }));
    },
    discard() {
      setOwn(null);
      setDiscards(discards + 1);
      sessionStorage.removeItem(key);
    },
  };
}
