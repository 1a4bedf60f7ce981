import { type ReactNode, useState } from 'react';
import type { OutcomesView } from '../../../../server/results/index.node.ts';
import { Button, Empty, Notice, useStudy } from '../../kit.ts';
import { AbstinenceCards } from './abstinence.tsx';
import { EffectCards } from './effect.tsx';
import { Figures, useFigures } from './figures.tsx';

function Shown(): ReactNode {
  const { api, protocol, locked } = useStudy();
  // Each look is audited, so figures that are merely a little old are not asked for again.
  const query = useFigures<OutcomesView>(`${api}/trial/effects`, ({ figures }) => figures === null);
  return (
    <Figures query={query}>
      {({ effect, ratings, abstinence }) => (
        <>
          {locked === null && effect && (
            <Notice tone="caution">
              These are interim figures. Their intervals make no allowance for repeated looks.
            </Notice>
          )}
          {(effect || protocol.intervention) && <EffectCards effect={effect} ratings={ratings} />}
          {abstinence && <AbstinenceCards {...abstinence} />}
        </>
      )}
    </Figures>
  );
}

export function Outcomes(): ReactNode {
  const { blinded, frozen, locked } = useStudy();
  const [isWanted, setWanted] = useState(false);
  if (blinded)
    return (
      <Empty title="You are blinded until the data lock">
        Knowing how a trial is going can change how it is run. Until an admin locks the data, only someone
        with the unblinded role sees effects and abstinence, and the server sends them to nobody else.
      </Empty>
    );
  if (frozen === null || locked !== null || isWanted) return <Shown />;
  const action = (
    <Button look="primary" onClick={() => setWanted(true)}>
      Show the effects
    </Button>
  );
  return (
    <Empty title="The data are not locked yet" action={action}>
      Your role may see the effects now. Each look goes in the audit log. Keep what you see from those who run
      the trial.
    </Empty>
  );
}
