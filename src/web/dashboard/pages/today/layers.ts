// What the coverage map can show. A day has one of four levels, or none.
import { sum } from '../../../../core/numbers.ts';
import { counted } from '../../../../core/text.ts';
import type { DayCounts } from '../../../../server/monitoring/progress.ts';

export interface Layer {
  label: string;
  levels: [string, string, string, string];
  levelOf(days: DayCounts, index: number): number | undefined;
}

/** Nothing is set apart by hue, and the rest rise in strength. They suit both themes, as a canvas has none. */
export const LEVEL_COLOURS = ['#e08a2e80', '#2a9d8450', '#2a9d84a0', '#2a9d84'];

function level(value: number, ...limits: number[]): number {
  return limits.filter((limit) => value > limit).length;
}

export const LAYERS = {
  surveys: {
    label: 'Surveys answered',
    levels: ['None', 'Up to half', 'Most', 'All'],
    levelOf: ({ asked, answered }, index) =>
      asked[index] ? level(answered[index] / asked[index], 0, 0.5, 0.999) : undefined,
  },
  reports: {
    label: 'Logs and answers',
    levels: ['None', '1–2', '3–6', '7 or more'],
    levelOf: ({ reports }, index) => level(reports[index], 0, 2, 6),
  },
  sensors: {
    label: 'Sensors',
    levels: ['None', 'In 1–3 hours', 'In 4–11 hours', 'In 12 or more'],
    levelOf: ({ sensorHours }, index) => level(sensorHours[index], 0, 3, 11),
  },
} satisfies Record<string, Layer>;

/** The mean level of the last `count` days that have one. */
export function strength(levels: (number | undefined)[], count: number): number {
  const known = levels.filter((own) => own !== undefined).slice(-count);
  return known.length > 0 ? sum(known) / known.length : LEVEL_COLOURS.length;
}

export function dayInWords({ asked, answered, reports, sensorHours }: DayCounts, index: number): string {
  return [
    `${answered[index]} of ${counted(asked[index], 'survey')} answered`,
    counted(reports[index], 'log or answer', 'logs and answers'),
    `sensors in ${counted(sensorHours[index], 'hour')}`,
  ].join(', ');
}
