import type { ReactNode } from 'react';
import { whole } from '../../../../core/text.ts';
import type { Consort } from '../../../../server/results/conduct.node.ts';
import { Card } from '../../kit.ts';

type Count = [count: number, label: string];

/** A box of the flow, and beside it those who have not reached the next. */
function Step({ counts, aside = [] }: { counts: Count[]; aside?: Count[] }): ReactNode {
  const others = aside.filter(([count]) => count > 0);
  return (
    <li>
      <div className="consort-boxes">
        {counts.map(([count, label]) => (
          <p key={label}>
            <strong>{whole(count)}</strong> {label}
          </p>
        ))}
      </div>
      {others.length > 0 && (
        <p className="soft">{others.map(([count, label]) => `${whole(count)} ${label}`).join(' · ')}</p>
      )}
    </li>
  );
}

export function ConsortCard({ consort }: { consort: Consort }): ReactNode {
  const { invited, joined, erased, waiting, withdrewBefore, randomised, withdrewAfter, arms, followUps } =
    consort;
  return (
    <Card
      title="Flow of participants"
      note="The counts for a CONSORT diagram. Nothing is kept of someone who was not eligible or did not consent."
    >
      <ol className="consort">
        <Step counts={[[invited, 'invited']]} aside={[[invited - joined, 'did not use their invitation']]} />
        <Step
          counts={[[joined, 'eligible and consented']]}
          aside={[
            [waiting, 'not randomised so far'],
            [withdrewBefore, 'withdrew before being randomised'],
            [erased, 'erased, and in no figure below'],
          ]}
        />
        <Step counts={[[randomised, 'randomised']]} aside={[[withdrewAfter, 'withdrew afterwards']]} />
        {arms.length > 0 && <Step counts={arms.map(({ arm, people }) => [people, `${arm} arm`])} />}
        {followUps.map(({ day, due, answered, notYetDue, withdrawn, stillOpen, lost }) => (
          <Step
            key={day}
            counts={[[answered, `answered at day ${day}, of ${whole(due)} due`]]}
            aside={[
              [stillOpen, 'can still answer'],
              [lost, 'lost to follow-up'],
              [withdrawn, 'withdrawn'],
              [notYetDue, 'not yet due'],
            ]}
          />
        ))}
      </ol>
    </Card>
  );
}
