import { flagFor } from '../../core/options.ts';
import { allOf, percent, whole } from '../../core/text.ts';
import { charts } from '../../evaluation/report/charts.ts';
import { folded, type Html, paragraph, section, table } from '../../evaluation/report/elements.ts';
import { methodSection, renderPage, SIMULATED_NOTICE } from '../../evaluation/report/page.ts';
import { ALPHA } from '../../trial/effect/fit.ts';
import {
  assignmentRows,
  detailOf,
  figure,
  headlineOf,
  METHOD_NAMES,
  measureOf,
  pValue,
  readable,
  robustnessOf,
  scenarioRows,
  termRows,
} from '../../trial/effect/wording.ts';
import type { Effect } from './effect.node.ts';
import { effectOptions } from './effect-options.ts';
import { effectPlots, sensitivityPlots } from './effect-plots.node.ts';

function tableOf(caption: string, [header, ...rows]: string[][]): Html {
  return table(caption, header, rows);
}

function commandFor({ settings, primary }: Effect): string {
  const usual: Record<string, unknown> = effectOptions.parse(
    primary === null ? { moderators: [], controls: [] } : {},
  );
  const flags = Object.entries(settings)
    .filter(([name, value]) => value !== undefined && JSON.stringify(value) !== JSON.stringify(usual[name]))
    .map(([name, value]) => {
      const text = String(value) || 'none';
      return `${flagFor(name)} ${/^[\w,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`}`;
    });
  return ['unlit effect <study> --out <folder>', ...flags].join(' ');
}

function stepsOf(result: Effect): [string, string][] {
  const { settings, method, corrected, df, numerator, primary } = result;
  const listed = (names: string[] = []): string => allOf(names) || 'None';
  const status = primary ? 'The primary analysis in study.yaml' : 'Not the primary analysis in study.yaml';
  return [
    [
      'Estimand',
      `The effect on ${settings.outcome} of being assigned a prompt at an available decision point, whether or not it arrived`,
    ],
    ['Plan', primary === null ? 'The study names no primary analysis' : status],
    [
      'Estimator',
      `${METHOD_NAMES[method]}${method === 'emee2' ? '' : `, with a numerator probability of ${numerator}`}`,
    ],
    ['Moderators', listed(settings.moderators)],
    ['Controls', listed(settings.controls)],
    [
      'Errors',
      `Sandwich over people, ${corrected ? 'with' : 'without'} Mancl and DeRouen’s small-sample correction; t on ${df} degrees of freedom`,
    ],
    [
      'Missing outcomes',
      'Left out, which presumes that they are like those answered under the same assignment',
    ],
  ];
}

export function effectReport(result: Effect): string {
  const { average, points, sensitivity, assignments, scale } = result;
  const missing = assignments.treated.missing + assignments.untreated.missing;
  return renderPage({
    title: 'Unlit: the effect of prompts',
    kicker: `${result.method.toUpperCase()} on ${result.settings.outcome}, by assignment`,
    notices: [...(result.simulated ? [SIMULATED_NOTICE] : []), ...result.warnings],
    verdict: {
      outcome: average.p < ALPHA ? 'finding' : 'mixed',
      headline: headlineOf(result),
      detail: detailOf(result),
    },
    keyFigures: [
      [measureOf(result), figure(readable(result, average.estimate))],
      ['p', pValue(average.p)],
      ['People', whole(result.people)],
      ['Randomised points', whole(points.randomised)],
      ['Outcomes missing', percent(missing / points.randomised)],
    ],
    sections: [
      section(
        'Effect',
        result.moderation.length > 0
          ? paragraph(
              'The intercept is the effect where every moderator is 0 or at its first category. Each other term is how the effect changes with one unit of it.',
            )
          : undefined,
        tableOf(`Estimates, each a ${scale}`, termRows(result.effects)),
        charts(effectPlots(result)),
        folded(
          'Controls',
          tableOf('The working model of the outcome, which has no causal meaning', termRows(result.controls)),
        ),
      ),
      section(
        'Assignment and missing outcomes',
        paragraph(robustnessOf(result)),
        tableOf(
          `${whole(points.randomised)} of ${whole(result.decisionPoints)} decision points were available`,
          assignmentRows(result),
        ),
        ...(sensitivity
          ? [
              tableOf(
                'The average effect without controls, under each assumption',
                scenarioRows(result, sensitivity),
              ),
              charts(sensitivityPlots(result, sensitivity)),
            ]
          : []),
      ),
      methodSection(stepsOf(result), {
        settings: result.settings,
        command: commandFor(result),
        unlit: result.unlit,
        runtime: undefined,
      }),
    ],
  });
}
