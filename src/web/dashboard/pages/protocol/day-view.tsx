import * as Plot from '@observablehq/plot';
import type { ReactNode } from 'react';
import { allOf, counted, percent } from '../../../../core/text.ts';
import type { Phase } from '../../../../trial/phases.ts';
import type { Protocol } from '../../../../trial/protocol.ts';
import { Card, Empty, formatTime, Stat, Stats, Table, wallDate } from '../../kit.ts';
import { Chart, COLOURS, SERIES } from '../../ui/chart.tsx';
import type { Day } from './day.ts';

const LOGS = { smoke: 'cigarettes', lapse: 'lapses', craving: 'cravings' };
const LEGEND = [
  { label: 'Survey open', colour: SERIES[2] },
  { label: 'Decision point', colour: SERIES[0] },
  { label: 'Too near bedtime', colour: SERIES[5] },
];

function timeline({ start, end, surveys, points }: Day, zone: string, width: number): Plot.PlotOptions {
  const at = (instant: number): Date => wallDate(instant, zone);
  const lanes = points.length > 0 ? ['Surveys', 'Decisions'] : ['Surveys'];
  return {
    height: 40 + 44 * lanes.length,
    marginLeft: 76,
    x: {
      type: 'utc',
      domain: [at(start), at(end)],
      ticks: width / 90,
      tickFormat: '%H:%M',
      grid: true,
      label: null,
    },
    y: { domain: lanes, label: null, tickSize: 0, padding: 0.4 },
    marks: [
      Plot.barX(surveys, {
        x1: ({ due }) => at(due),
        x2: ({ expires }) => at(expires),
        y: () => lanes[0],
        fill: SERIES[2],
        stroke: COLOURS.card,
        rx: 4,
      }),
      Plot.dot(points, {
        x: ({ due }) => at(due),
        y: () => lanes[1],
        r: width < 500 ? 4 : 6,
        stroke: COLOURS.card,
        fill: ({ isTooLate }) => SERIES[isTooLate ? 5 : 0],
      }),
    ],
  };
}

function rowsOf({ surveys, points }: Day, zone: string): { due: number; what: string; detail: string }[] {
  return [
    ...surveys.map(({ due, title, questions, isRandom, expires }) => ({
      due,
      what: `Survey: ${title}`,
      detail: `${counted(questions, 'question')}, at a ${isRandom ? 'random' : 'set'} time, open until ${formatTime(expires, zone)}`,
    })),
    ...points.map(({ due, afterSurvey, isTooLate }) => ({
      due,
      what: afterSurvey ? 'Decision point, once that is answered' : 'Decision point',
      detail: isTooLate ? 'Too near bedtime to measure the outcome' : 'Randomised if risk is high enough',
    })),
  ].sort((a, b) => a.due - b.due);
}

export function DayView({
  day,
  protocol,
  phase,
  zone,
}: {
  day: Day;
  protocol: Protocol;
  phase: Phase;
  zone: string;
}): ReactNode {
  const { surveys, points } = day;
  const [rule, { log, after_smoking }] = [protocol.intervention, protocol.phases[phase]];
  const usable = points.filter(({ isTooLate }) => !isTooLate).length;
  const questions = surveys.reduce((sum, own) => sum + own.questions, 0);
  const logging = log.length > 0 ? `They log ${allOf(log.map((kind) => LOGS[kind]))} at any time.` : '';
  return (
    <>
      <Stats>
        <Stat label="Surveys" value={surveys.length} note={`${counted(questions, 'question')} in all`} />
        <Stat
          label="Decision points"
          value={usable}
          note={usable > 0 ? 'The participant notices none of them' : 'No support on this day'}
        />
        {rule && usable > 0 && (
          <Stat
            label="Randomised, at most"
            value={Math.min(usable, rule.availability.daily_cap)}
            note={`Each has a ${percent(rule.probability)} chance of a message${rule.outcome ? ', and an outcome survey either way' : ''}`}
          />
        )}
      </Stats>
      <Card
        title="The day"
        note={`${logging} ${after_smoking ? `Smoking brings the survey “${protocol.surveys[after_smoking].title}”.` : ''}`}
      >
        {surveys.length + points.length === 0 ? (
          <Empty title="Nothing is scheduled">In this phase the app asks nothing by itself.</Empty>
        ) : (
          <>
            <Chart
              alt={`${counted(surveys.length, 'survey')} and ${counted(points.length, 'decision point')} between waking and sleep, as listed below.`}
              legend={points.length > 0 ? LEGEND : undefined}
              options={(width) => timeline(day, zone, width)}
            />
            <Table
              label="The day"
              rows={rowsOf(day, zone)}
              columns={[
                { header: 'Time', cell: ({ due }) => formatTime(due, zone) },
                { header: 'What', cell: ({ what }) => what },
                { header: 'Detail', cell: ({ detail }) => <span className="soft">{detail}</span> },
              ]}
            />
          </>
        )}
      </Card>
    </>
  );
}
