import { areaY, dot, gridX, gridY, lineY, pointer, ruleY, tip } from '@observablehq/plot';
import type { ReactNode } from 'react';
import { counted, percent } from '../../../../core/text.ts';
import { DAY, HOUR } from '../../../../core/time.ts';
import type { Timeline } from '../../../../server/monitoring/timeline-view.ts';
import { formatTime, useStudy } from '../../kit.ts';
import { Chart, COLOURS, SERIES } from '../../ui/chart.tsx';
import { type Entry, eventEntry, pointEntry, surveyEntry } from './entries.ts';

const LANES = { Smoked: COLOURS.danger, Cravings: SERIES[1], Surveys: SERIES[2], Support: SERIES[4] };
const weekday = new Intl.DateTimeFormat('en-GB', { weekday: 'short', day: 'numeric', timeZone: 'UTC' });

export function formatWeekday(wall: number | Date): string {
  return weekday.format(wall);
}

/** A hollow mark is a survey that was not answered, or a randomisation with no message to show. */
function marksOf({ events, surveys, points, showsAssignments }: Timeline) {
  const mark = (entry: Entry, lane: keyof typeof LANES, isFilled = true, size = 4) => ({
    x: new Date(entry.wall),
    lane,
    size,
    stroke: LANES[lane],
    fill: isFilled ? LANES[lane] : COLOURS.card,
    title: [`${formatTime(entry.wall, 'UTC')} ${entry.what}`, ...entry.details].join('\n'),
  });
  const lanes = { smoke: 'Smoked', lapse: 'Smoked', craving: 'Cravings', asked_for_help: 'Support' } as const;
  return [
    ...events.map((own) =>
      mark(eventEntry(own), lanes[own.event], true, own.level ? 2 + own.level * 0.7 : 4),
    ),
    ...surveys.map((own) => mark(surveyEntry(own), 'Surveys', own.status === 'answered')),
    ...points
      .filter(({ randomised }) => randomised)
      .map((own) => mark(pointEntry(own, showsAssignments), 'Support', Boolean(own.message))),
  ];
}

/** `timeline` holds only the `days` from `first`. */
export function TimelineChart({
  timeline,
  first,
  days,
}: {
  timeline: Timeline;
  first: number;
  days: number;
}): ReactNode {
  const { points, events, surveys } = timeline;
  const lanes = Object.keys(LANES).slice(0, useStudy().protocol.intervention ? 4 : 3);
  const risks = points.map(({ wall, risk, threshold }) => ({ x: new Date(wall), risk, threshold }));
  const known = points.flatMap(({ risk }) => risk ?? []);
  const step = days === 1 ? 6 * HOUR : DAY;
  const ticks = Array.from(
    { length: (days * DAY) / step },
    (_, index) => new Date(first * DAY + index * step),
  );
  const frame = { marginLeft: 68, marginRight: 10 };
  const x = {
    type: 'utc',
    label: null,
    domain: [first, first + days].map((day) => new Date(day * DAY)),
  } as const;
  const marks = marksOf(timeline);
  return (
    <div>
      {known.length > 0 && (
        <Chart
          alt={`Estimated risk of smoking at ${counted(known.length, 'decision point')}, at most ${percent(Math.max(...known))}`}
          legend={[
            { label: 'Estimated risk of smoking', colour: SERIES[0] },
            { label: 'Threshold', colour: COLOURS.soft },
          ]}
          options={() => ({
            ...frame,
            height: 150,
            marginTop: 8,
            marginBottom: 8,
            x: { ...x, axis: null },
            y: { label: null, zero: true, nice: true, ticks: 3, tickFormat: '%', tickSize: 0 },
            marks: [
              gridX(ticks),
              gridY({ ticks: 3 }),
              ruleY([0]),
              areaY(risks, { x: 'x', y1: 0, y2: 'risk', fill: SERIES[0], fillOpacity: 0.15 }),
              lineY(risks, {
                x: 'x',
                y: 'threshold',
                stroke: COLOURS.soft,
                strokeWidth: 1,
                strokeDasharray: '4 3',
              }),
              lineY(risks, {
                x: 'x',
                y: 'risk',
                stroke: SERIES[0],
                tip: 'x',
                marker: days === 1 ? 'dot' : undefined,
                title: ({ x, risk }) =>
                  `${formatWeekday(x)} ${formatTime(Number(x), 'UTC')}: ${percent(risk)}`,
              }),
            ],
          })}
        />
      )}
      <Chart
        alt={`${counted(events.length, 'logged event')} and ${counted(surveys.length, 'survey')}, listed below`}
        options={(width) => ({
          ...frame,
          height: 36 + 30 * lanes.length,
          marginTop: 4,
          x: {
            ...x,
            ticks,
            tickFormat: (date: Date) =>
              days === 1 ? formatTime(Number(date), 'UTC') : formatWeekday(date).slice(width < 480 ? 4 : 0),
          },
          y: { type: 'point', domain: lanes, label: null, tickSize: 0 },
          color: { type: 'identity' },
          r: { type: 'identity' },
          marks: [
            gridX(ticks),
            gridY(),
            dot(marks, {
              x: 'x',
              y: 'lane',
              r: ({ size }) => (width / days < 80 ? 0.6 : 1) * size,
              fill: 'fill',
              stroke: 'stroke',
            }),
            tip(marks, pointer({ x: 'x', y: 'lane', title: 'title' })),
          ],
        })}
      />
    </div>
  );
}
