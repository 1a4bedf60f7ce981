import { counted, countedPeople, fixed, percent, signed, whole } from '../../core/text.ts';
import type { Predictions } from '../../evaluation/cross-validate.ts';
import { charts } from '../../evaluation/report/charts.ts';
import {
  type Content,
  estimate,
  folded,
  type Html,
  paragraph,
  section,
  table,
} from '../../evaluation/report/elements.ts';
import { methodSection, renderPage, SIMULATED_NOTICE } from '../../evaluation/report/page.ts';
import { curvePlots, peoplePlot } from '../../evaluation/report/plots.ts';
import {
  alertTable,
  comparisonTable,
  foldTable,
  outcomeLabel,
  peopleTable,
  rankingTable,
} from '../../evaluation/report/tables.ts';
import { BASELINE_PHRASES } from './baselines.ts';
import { RULE } from './cross-validate.node.ts';
import type { Dataset } from './dataset.node.ts';
import { horizonPhrase, methodRows, SOURCE_TITLES } from './method.node.ts';
import type { RiskMetrics } from './metrics.node.ts';
import { FUSION, SOURCES } from './options.ts';

const ADDS = {
  beats: 'Adds',
  mixed: 'Unclear',
  'does-not-beat': 'No clear gain',
  'too-few-people': 'Too few people',
};
const TWO_PHASES =
  'The points are from both before and after quitting, and telling those apart is easy. “Groups” has the figures for each.';

function sourcesSection({ sources, items, leftOut }: RiskMetrics): Html {
  const rows = SOURCES.flatMap((source): Content[][] => {
    const { alone, without, adds } = sources[source] ?? {};
    if (!alone || !without || !adds) return [];
    const gains = [adds.withinFolds, adds.withinPeople].map((own) =>
      estimate(own.difference, own.interval, signed),
    );
    return [
      [
        SOURCE_TITLES[source],
        outcomeLabel(adds.outcome, ADDS),
        ...gains,
        fixed(alone.auc),
        fixed(without.auc),
      ],
    ];
  });
  return section(
    'What each source adds',
    paragraph(
      rows.length > 0
        ? 'The model was refitted without each source, and on each alone. A source that repeats what another says adds little, however well it does alone.'
        : `The model reads one source: ${Object.keys(sources)}.`,
    ),
    rows.length > 0
      ? table(
          'Gain in AUC from adding the source to all the others, with 95% intervals',
          ['Source', 'Result', 'Within folds', 'Within a person', 'AUC alone', 'AUC without it'],
          rows,
        )
      : undefined,
    items.length > 0 ? paragraph(`Survey items: ${items.join(', ')}.`) : undefined,
    ...SOURCES.map(
      (source) => leftOut[source] && paragraph(`${SOURCE_TITLES[source]} were left out. ${leftOut[source]}`),
    ),
  );
}

function groupsSection({ groups }: RiskMetrics): Html | undefined {
  if (groups.length === 0) return undefined;
  return section(
    'Groups',
    table(
      'The fusion’s predictions by group. A sex or age band with fewer than three people who smoked is not shown',
      ['Group', 'AUC', 'Within a person', 'Mean risk', 'Followed by smoking', 'Points'],
      groups.map(({ title, data, figures }) => [
        title,
        estimate(figures.auc, figures.aucInterval, fixed),
        fixed(figures.aucWithinPeople),
        percent(figures.meanRisk),
        percent(data.positives / data.rows),
        whole(data.rows),
      ]),
    ),
  );
}

function dataSection(metrics: RiskMetrics): Html {
  const { flow, data } = metrics;
  return section(
    'Data',
    paragraph(
      `${whole(flow.eventsWithPoint)} of ${counted(flow.events, 'cigarette or lapse', 'cigarettes and lapses')} were the next one after some point, within the horizon; “events caught” is a share of those.`,
    ),
    table(
      'From points to tested rows',
      ['Step', 'Count'],
      [
        ['Points', whole(flow.points)],
        ['Left out: a cigarette logged within the minute', whole(flow.reporting)],
        ['Left out: a day with no report or answer', whole(flow.silentDay)],
        ['Tested', whole(data.rows)],
        [
          'Tested and followed by smoking',
          `${whole(data.positives)} (${percent(data.positives / data.rows)})`,
        ],
      ],
    ),
    foldTable(metrics, FUSION, 'points'),
  );
}

function publishedSection(): Html {
  return section(
    'Published figures, from other data',
    paragraph(
      'Perski et al. (2024) foretold lapses from hourly surveys with an AUC of 0.899 on held-out surveys, and a median of 0.639 on held-out people. mRisk (Ullah et al., 2022) covered 85% of lapses at 5.5 prompts a day. Their people and outcomes differ, so these are no target for this study.',
    ),
  );
}

export function renderReport(
  metrics: RiskMetrics,
  { examples, rows }: Dataset,
  predictions: Predictions,
): string {
  const { data, settings, models, groups } = metrics;
  const own = models[FUSION];
  // One line for each source would bury the curves that matter.
  const plotted = { ...metrics, models: { [FUSION]: own, [RULE]: models[RULE] } };
  const comparisons = metrics.comparisons.filter(({ model }) => model === FUSION);
  return renderPage({
    title: `Unlit: the risk of smoking within ${horizonPhrase(settings.horizon)}`,
    kicker: `${countedPeople(data.people)}, ${counted(data.rows, 'point')}, ${settings.folds} folds by person`,
    notices: [
      ...(metrics.simulated ? [SIMULATED_NOTICE] : []),
      ...(groups.some(({ title }) => title.endsWith('quitting')) ? [TWO_PHASES] : []),
    ],
    verdict: metrics.verdict,
    keyFigures: [
      ['AUC', fixed(own.auc)],
      ['Median within a person', fixed(own.medianPersonAuc)],
      ['Points followed by smoking', percent(data.positives / data.rows)],
      [`Caught at ${fixed(own.alertsPerDay, 1)} alerts a day`, percent(own.eventsCaught)],
    ],
    sections: [
      sourcesSection(metrics),
      section(
        'Curves',
        curvePlots(examples, predictions, rows, plotted, { alertsPerDay: settings.alertsPerDay }),
      ),
      section(
        'Models',
        paragraph(
          'The day-one rule is what a study uses before any training. It was not fitted, and its risks are for one hour.',
        ),
        rankingTable(metrics),
        alertTable(metrics),
      ),
      section(
        'Against the baselines',
        paragraph(
          'A model beats a baseline when both intervals lie above zero. Comparing within a person gives no credit for telling heavy smokers from light ones.',
        ),
        comparisonTable({ ...metrics, comparisons }, BASELINE_PHRASES),
      ),
      section(
        'People',
        charts([
          peoplePlot(metrics, FUSION, 'own-rate'),
          paragraph(
            'People are numbered by their result, never by their id. Those who never or always smoked after a point have no AUC.',
          ),
        ]),
        folded('Each person’s figures', peopleTable(metrics, [...predictions.models.keys()], 'points')),
      ),
      groupsSection(metrics),
      dataSection(metrics),
      publishedSection(),
      methodSection(methodRows(metrics), metrics),
    ],
  });
}
