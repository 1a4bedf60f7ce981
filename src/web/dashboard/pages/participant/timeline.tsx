import { type ReactNode, useState } from 'react';
import { DAY, isoDate } from '../../../../core/time.ts';
import type { Timeline } from '../../../../server/monitoring/timeline-view.ts';
import {
  Button,
  Card,
  Empty,
  Field,
  formatTime,
  Loaded,
  Notice,
  Table,
  useApi,
  useStudy,
} from '../../kit.ts';
import { Choice } from '../today/choice.tsx';
import { formatDay } from '../today/words.tsx';
import { type Entry, entriesOf } from './entries.ts';
import './participant.css';
import { StudyChart } from './study-chart.tsx';
import type { Subject } from './subject.ts';
import { formatWeekday, TimelineChart } from './timeline-chart.tsx';

const WEEK = 7;

function within(timeline: Timeline, day: number): Timeline {
  const on = <Item extends { wall: number }>(items: Item[]): Item[] =>
    items.filter(({ wall }) => Math.floor(wall / DAY) === day);
  return {
    ...timeline,
    points: on(timeline.points),
    surveys: on(timeline.surveys),
    events: on(timeline.events),
  };
}

function Happening({ what, details, answers, reasons, isRoutine }: Entry): ReactNode {
  return (
    <>
      <p className={isRoutine ? 'soft' : 'happening'}>{what}</p>
      <small className="soft">{details.join(' · ')}</small>
      {reasons && reasons.length > 0 && (
        <details>
          <summary>What raised the risk</summary>
          {reasons.join(' ')}
        </details>
      )}
      {answers && answers.length > 0 && (
        <details>
          <summary>Answers</summary>
          {answers.map(({ question, answer }) => (
            <p key={question} className="paragraphs">
              <span className="soft">{question}</span> {answer}
            </p>
          ))}
        </details>
      )}
    </>
  );
}

function Week({ timeline }: { timeline: Timeline }): ReactNode {
  const { first, showsAssignments } = timeline;
  const [chosen, choose] = useState<number | 'week'>('week');
  const isWeek = chosen === 'week';
  const shown = isWeek ? timeline : within(timeline, chosen);
  const entries = entriesOf(shown).filter(({ isRoutine }) => !isWeek || !isRoutine);
  const days = Array.from({ length: WEEK }, (_, index) => first + index);
  const hasPoints = timeline.points.length > 0;
  const support = showsAssignments ? ', or a randomisation to no message' : ', or a randomisation';
  return (
    <>
      <Choice
        label="Day"
        value={chosen}
        onChange={choose}
        options={[['week', 'Whole week'], ...days.map((day) => [day, formatWeekday(day * DAY)] as const)]}
      />
      <TimelineChart timeline={shown} first={isWeek ? first : chosen} days={isWeek ? WEEK : 1} />
      <small className="soft">
        A hollow mark is an unanswered survey{hasPoints && support}.{' '}
        {hasPoints && isWeek && 'Choose a day to see why nothing was sent at its other decision points.'}
      </small>
      <Table
        key={chosen}
        label="What happened"
        rows={isWeek ? entries.reverse() : entries}
        pageSize={isWeek ? 10 : 50}
        empty={<Empty title={`Nothing on record for this ${isWeek ? 'week' : 'day'}`} />}
        columns={[
          {
            header: isWeek ? 'Latest first' : 'Time',
            cell: ({ wall, until }) => (
              <span className="nowrap">
                {isWeek && `${formatWeekday(wall)}, `}
                {formatTime(wall, 'UTC')}
                {until && `–${formatTime(until, 'UTC')}`}
              </span>
            ),
          },
          { header: 'What happened, and why', cell: (entry) => <Happening {...entry} /> },
        ]}
      />
    </>
  );
}

export function TimelineTab({ person, api }: Subject): ReactNode {
  const { blinded } = useStudy();
  const { first, reports } = person.days;
  const weeks = Math.max(1, Math.ceil(reports.length / WEEK));
  const [week, setWeek] = useState(weeks - 1);
  const [isRevealed, reveal] = useState(false);
  const from = first + WEEK * week;
  const query = useApi<Timeline>(`${api}/timeline?from=${isoDate(from)}&assignments=${isRevealed}`, {
    keep: true,
  });
  return (
    <>
      <Card title="Smoking so far">
        <StudyChart person={person} week={from} />
      </Card>
      <Card
        title={`Week ${week + 1} of ${weeks}`}
        note={`${formatDay(from)} to ${formatDay(from + WEEK - 1)}`}
        actions={
          <>
            <Button small disabled={week === 0} onClick={() => setWeek(week - 1)}>
              Earlier week
            </Button>
            <Button small disabled={week >= weeks - 1} onClick={() => setWeek(week + 1)}>
              Later week
            </Button>
          </>
        }
      >
        {blinded && (
          <Notice>
            <Field
              label="Show what they were assigned"
              hint="You are blinded. Looking is recorded in the audit log, and outcome answers stay hidden."
            >
              <input type="checkbox" checked={isRevealed} onChange={({ target }) => reveal(target.checked)} />
            </Field>
          </Notice>
        )}
        <Loaded query={query}>{(timeline) => <Week key={timeline.first} timeline={timeline} />}</Loaded>
      </Card>
    </>
  );
}
