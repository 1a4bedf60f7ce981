import { type Chart, chart, type Line } from '../../evaluation/report/charts.ts';
import type { Html } from '../../evaluation/report/elements.ts';
import type { Analysis } from '../../trial/effect/analysis.ts';
import type { Estimate } from '../../trial/effect/fit.ts';
import type { Sensitivity } from '../../trial/effect/missing.ts';
import { measureOf, readable } from '../../trial/effect/wording.ts';

type Marks = Pick<Chart, 'x' | 'y' | 'lines' | 'dots' | 'guide'>;

const STROKE = { name: 'effect', colour: 'var(--s0)' };
const GUIDE = 'The level line is no effect.';

function frame(analysis: Analysis, estimates: Estimate[], domain: number[]): Pick<Marks, 'y' | 'guide'> {
  const ends = [0, ...estimates.flatMap(({ lower, upper }) => [lower, upper])].map((end) =>
    readable(analysis, end),
  );
  const [low, high] = [Math.min(...ends), Math.max(...ends)];
  const margin = 0.08 * (high - low);
  const floor = analysis.scale === 'difference' ? low - margin : Math.max(0, low - margin);
  return {
    y: { label: measureOf(analysis), domain: [floor, high + margin] },
    guide: domain.map((x) => [x, ends[0]]),
  };
}

/** A dot and a bar for each named estimate. */
function bars(analysis: Analysis, named: [string, Estimate][], label: string | null): Marks {
  const domain = [-0.5, named.length - 0.5];
  const estimates = named.map(([, own]) => own);
  const room = Math.floor(56 / named.length);
  const shortened = (name: string): string => name.replace(new RegExp(`(.{${room - 1}}).{2,}`, 'g'), '$1…');
  return {
    ...frame(analysis, estimates, domain),
    x: {
      label,
      domain,
      grid: false,
      ticks: named.map((_, i) => i),
      tickFormat: (i: number) => shortened(named[i][0]),
    },
    lines: estimates.map(({ lower, upper }, i) => ({
      ...STROKE,
      points: [lower, upper].map((end) => [i, readable(analysis, end)]),
    })),
    dots: [{ ...STROKE, points: estimates.map(({ estimate }, i) => [i, readable(analysis, estimate)]) }],
  };
}

/** A line between the dashed ends of its interval. */
function band(analysis: Analysis, along: [number, Estimate][], label: string): Marks {
  const domain = [along[0][0], along[along.length - 1][0]];
  const line = (part: keyof Estimate, dash?: string): Line => ({
    ...STROKE,
    dash,
    points: along.map(([x, own]) => [x, readable(analysis, own[part])]),
  });
  return {
    ...frame(
      analysis,
      along.map(([, own]) => own),
      domain,
    ),
    x: { label, domain },
    lines: [line('estimate'), line('lower', '6 3'), line('upper', '6 3')],
  };
}

export function effectPlots(analysis: Analysis): Html[] {
  const others = analysis.moderation.length > 1 ? ' Other moderators are at their means.' : '';
  return [
    chart({
      title: 'Average effect',
      note: `With its 95% interval. ${GUIDE}`,
      ...bars(analysis, [['All available points', analysis.average]], null),
    }),
    ...analysis.moderation.map(({ moderator, at }) =>
      chart({
        title: `Effect by ${moderator}`,
        note: `With 95% intervals. ${GUIDE}${others}`,
        ...(typeof at[0].value === 'string' || at.length === 2
          ? bars(
              analysis,
              at.map((own) => [String(own.value), own]),
              moderator,
            )
          : band(
              analysis,
              at.map((own) => [Number(own.value), own]),
              moderator,
            )),
      }),
    ),
  ];
}

export function sensitivityPlots(analysis: Analysis, { scenarios, curve }: Sensitivity): Html[] {
  const short = (value: number | null): string => String(Number(value?.toPrecision(2)));
  return [
    chart({
      title: 'Under each assumption',
      note: `With 95% intervals. ${GUIDE}`,
      ...bars(
        analysis,
        scenarios.map((own) => [
          own.treated === null ? 'Left out' : `${short(own.treated)} / ${short(own.untreated)}`,
          own,
        ]),
        'Missing outcomes: treated / untreated',
      ),
    }),
    ...(curve.length > 1
      ? [
          chart({
            title: 'Tipping point',
            note: 'The effect is clear where both dashed lines are on one side of the level line.',
            ...band(
              analysis,
              curve.map((own) => [Number(own.treated), own]),
              'Mean of the treated points’ missing outcomes',
            ),
          }),
        ]
      : []),
  ];
}
