import { type ReactNode, useState } from 'react';
import { allOf, counted } from '../../../../core/text.ts';
import type { AlertView } from '../../../../server/monitoring/alerts.node.ts';
import { Button, Card, formatAgo, post, useStudy } from '../../kit.ts';
import './today.css';
import { PersonLink } from './words.tsx';

const AT_FIRST = 5;

function Alert({ alert, now }: { alert: AlertView; now: number }): ReactNode {
  const { api, canManage } = useStudy();
  const { participant, id, time, question, answer, notify } = alert;
  return (
    <li className="notice danger open-alert">
      <div>
        <p>
          {question} <strong>{answer}</strong>
        </p>
        <p className="soft">
          <PersonLink id={participant} /> · {formatAgo(time, now)} · for {allOf(notify)}
        </p>
      </div>
      {canManage && (
        <Button
          small
          onClick={() =>
            post(`${api}/participants/${participant}/alerts/${encodeURIComponent(id)}/acknowledge`)
          }
        >
          Acknowledge
        </Button>
      )}
    </li>
  );
}

/** Nothing, if none is open. */
export function OpenAlerts({ alerts, now }: { alerts: AlertView[]; now: number }): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const open = alerts.filter(({ acknowledged }) => acknowledged === null);
  if (open.length === 0) return null;
  return (
    <Card
      title={counted(open.length, 'open alert')}
      note="Answers that the protocol marks as worrying, oldest first. Acknowledge each once someone has acted."
    >
      <ul className="stack bare">
        {(showsAll ? open : open.slice(0, AT_FIRST)).map((alert) => (
          <Alert key={alert.participant + alert.id} alert={alert} now={now} />
        ))}
      </ul>
      {!showsAll && open.length > AT_FIRST && (
        <Button small onClick={() => setShowsAll(true)}>
          Show all {open.length}
        </Button>
      )}
    </Card>
  );
}
