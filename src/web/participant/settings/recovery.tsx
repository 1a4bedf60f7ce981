import type { ReactNode } from 'react';
import { Qr } from '../../common/qr.tsx';
import { saveFile } from '../../common/save-file.ts';
import { inGroups, recoveryLink } from '../data/codes.ts';
import { replaceRecoveryCode } from '../data/enrolment.ts';
import { Button, CopyButton } from '../ui/controls.tsx';
import { Screen } from '../ui/screen.tsx';
import { useSession } from '../ui/session.ts';
import { TaskButton } from '../ui/task.tsx';

export function RecoveryCode(): ReactNode {
  const code = useSession().account.recoveryCode;
  if (!code) return <p>This phone does not have your latest code. Please make a new one.</p>;
  const note = `Your Unlit recovery code is ${inGroups(code)}\n\n${recoveryLink(code)}\n`;
  return (
    <>
      <p>
        If you change phones, or this one forgets you, this code brings everything back. Write it down or keep
        it away from this app.
      </p>
      <p className="card code">{inGroups(code)}</p>
      <div className="row">
        <CopyButton text={recoveryLink(code)}>Copy link</CopyButton>
        <Button onClick={() => saveFile('unlit-recovery.txt', new Blob([note], { type: 'text/plain' }))}>
          Save a file
        </Button>
      </div>
      <p className="soft">Anyone who has it can see your data, so keep it to yourself.</p>
    </>
  );
}

export function Recovery(): ReactNode {
  const code = useSession().account.recoveryCode;
  return (
    <Screen
      title="Recovery code"
      actions={<TaskButton work={replaceRecoveryCode}>Replace it with a new code</TaskButton>}
    >
      <RecoveryCode />
      {code && (
        <details>
          <summary>Show a QR code for another phone</summary>
          <Qr text={recoveryLink(code)} alt="Your recovery link as a QR code" />
        </details>
      )}
    </Screen>
  );
}
