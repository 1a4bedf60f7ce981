import { type ReactNode, useState } from 'react';
import { Button } from './controls.tsx';

export function Breathing({ look }: { look?: 'primary' }): ReactNode {
  const [going, setGoing] = useState(false);
  return (
    <>
      {going && (
        <div className="breath" role="img" aria-label="Breathe in for four seconds, and out for six">
          <span>In</span>
          <span>Out</span>
        </div>
      )}
      <Button look={going ? undefined : look} onClick={() => setGoing(!going)}>
        {going ? 'Stop' : 'Breathe with me'}
      </Button>
    </>
  );
}
