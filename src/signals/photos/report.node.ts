import { html } from 'hono/html';
import { capitalise, counted, countedPeople, fixed } from '../../core/text.ts';
import { chart, charts, legend, strokesFor } from '../../evaluation/report/charts.ts';
import { folded, type Html, paragraph, section } from '../../evaluation/report/elements.ts';
import { methodSection, renderPage, SIMULATED_NOTICE } from '../../evaluation/report/page.ts';
import { curvePlots, peoplePlot } from '../../evaluation/report/plots.ts';
import { comparisonTable, foldTable, peopleTable, rankingTable } from '../../evaluation/report/tables.ts';
import { BASELINE_PHRASES } from './baselines.ts';
import type { Dataset } from './dataset.node.ts';
import { methodRows } from './method.node.ts';
import { EVALUATIONS, type OutputResult, type PhotoMetrics } from './metrics.node.ts';
import type { Tested } from './predictions.node.ts';
import {
  ablationTables,
  agreementTables,
  EVALUATION_TITLES,
  locationTables,
  overviewTables,
  promptTables,
  publishedTable,
  relationTables,
  resultsIn,
  tuningTable,
} from './tables.node.ts';

const HAS_PHOTOS = 'This report contains participants’ photos. Share it only as you would the study itself.';

function detailOf(result: OutputResult, { examples, predictions, rows }: Tested, model: string): Html {
  return html`${[
    paragraph(result.verdict.headline),
    rankingTable(result),
    comparisonTable(result, BASELINE_PHRASES),
    curvePlots(examples, predictions, rows, result, { figure: peoplePlot(result, model, 'no-image') }),
    folded(
      'Each person’s figures',
      peopleTable(result, Object.keys({ ...result.models, ...result.baselines }), 'photos'),
    ),
    foldTable(result, model, 'photos'),
  ]}`;
}

function detailSection(metrics: PhotoMetrics, { outputs }: Dataset, tested: Tested[][]): Html {
  const details = EVALUATIONS.flatMap((evaluation, index) =>
    resultsIn(metrics, evaluation).map(([name, result]) =>
      folded(
        `${EVALUATION_TITLES[evaluation]}: ${name}`,
        detailOf(result, tested[index][outputs.indexOf(name)], metrics.model),
        index === 0 && name === metrics.output,
      ),
    ),
  );
  return section('Each output in detail', ...details);
}

function personalisationSection({ outputs }: PhotoMetrics): Html | undefined {
  const curves = Object.entries(outputs).filter(([, { personalisation }]) => personalisation.length > 1);
  if (curves.length === 0) return undefined;
  const strokes = strokesFor(
    curves.map(([name]) => name),
    [],
  );
  const plot = (title: string, note: string, key: 'auc' | 'aucWithinPeople'): Html => {
    const lines = strokes.map((stroke, i) => ({
      ...stroke,
      points: curves[i][1].personalisation.map((point): [number, number] => [point.photos, point[key]]),
    }));
    const lowest = Math.min(
      0.5,
      ...lines.flatMap(({ points }) => points.map(([, y]) => y).filter(Number.isFinite)),
    );
    return chart({
      title,
      note,
      x: { label: 'Confirmed photos' },
      y: { label: 'AUC', domain: [lowest, 1] },
      lines,
      dots: lines,
    });
  };
  return section(
    'Personalising to a new person',
    paragraph(
      'A model that has not seen the person is adapted on their first photos. Every point is tested on the same later ones.',
    ),
    legend(strokes),
    charts([
      plot('Over everyone', 'This includes learning each person’s own level.', 'auc'),
      plot('Within a person', 'This shows only what is learned about their places.', 'aucWithinPeople'),
    ]),
  );
}

function agreementSection(metrics: PhotoMetrics): Html | undefined {
  const tables = agreementTables(metrics);
  const introduction =
    'A high correlation means that the model does well on the same people at both outputs.';
  return tables.length > 0 ? section('Whom it works for', paragraph(introduction), ...tables) : undefined;
}

function locationSection(metrics: PhotoMetrics): Html | undefined {
  const [relations, locations] = [relationTables(metrics), locationTables(metrics)];
  if (relations.length + locations.length === 0) return undefined;
  const introduction =
    'Locations are self-reported and never a predictor. One that fewer than three people named, or with fewer than 20 photos, is not shown.';
  return section(
    'Locations',
    paragraph(introduction),
    ...relations,
    locations.length > 0 ? folded('AUC by location', html`${locations}`) : undefined,
  );
}

async function gallery(
  { settings, model, output }: PhotoMetrics,
  { photos }: Dataset,
  { predictions, rows }: Tested,
): Promise<Html | undefined> {
  if (settings.showPhotos === 0) return undefined;
  const { thumbnail } = await import('./image.node.ts');
  const risk = predictions.models.get(model)?.risk ?? [];
  const ranked = [...rows].filter((row) => photos[row].path).sort((a, b) => risk[b] - risk[a]);
  const strip = async (title: string, order: number[]): Promise<Html> => {
    const figures = order.slice(0, settings.showPhotos).map(async (row) => {
      const jpeg = await thumbnail(photos[row].path).catch(() => undefined);
      return (
        jpeg &&
        html`<figure><img alt="A participant’s photo" src="data:image/jpeg;base64,${Buffer.from(jpeg).toString('base64')}"><figcaption>${fixed(risk[row], 2)}</figcaption></figure>`
      );
    });
    return html`${paragraph(title)}<div class="gallery">${await Promise.all(figures)}</div>`;
  };
  return section(
    'Photos',
    await strip(`Highest scores for ${output}`, ranked),
    await strip('Lowest', ranked.toReversed()),
  );
}

/** `tested` is by evaluation, then by output. */
export async function renderReport(
  metrics: PhotoMetrics,
  dataset: Dataset,
  tested: Tested[][],
): Promise<string> {
  const { photos, settings } = metrics;
  const leftOut =
    photos.unreadable + photos.unlabelled === 0
      ? ''
      : ` Left out: ${counted(photos.unreadable, 'photo')} that could not be read, and ${counted(photos.unlabelled, 'photo')} with no label.`;
  const noPersonal =
    tested.length > 1
      ? ''
      : ` There is no personalised evaluation, as too few photos come before or after day ${settings.personalDays} (--personal-days).`;
  return renderPage({
    title: 'Unlit: smoking risk from photos',
    kicker: `${countedPeople(photos.people)}, ${counted(photos.used, 'photo')}, ${settings.folds} folds by person${metrics.protocol === 'paper' ? ', the paper’s protocol' : ''}`,
    notices: [
      ...(metrics.simulated ? [SIMULATED_NOTICE] : []),
      ...(settings.showPhotos > 0 ? [HAS_PHOTOS] : []),
      ...metrics.notices,
    ],
    verdict: metrics.verdict,
    keyFigures: resultsIn(metrics, 'newPeople').map(([name, { auc }]) => [
      `${capitalise(name)}, AUC`,
      fixed(auc),
    ]),
    sections: [
      section(
        'Outputs',
        paragraph(
          `Photos add to an output when the model beats the same one without the photo, both within folds and within a person.${leftOut}${noPersonal}`,
        ),
        ...overviewTables(metrics),
        ...promptTables(metrics),
      ),
      section('What each group of features adds', ...ablationTables(metrics)),
      personalisationSection(metrics),
      detailSection(metrics, dataset, tested),
      agreementSection(metrics),
      locationSection(metrics),
      await gallery(metrics, dataset, tested[0][0]),
      section(
        'The published figures, from other data',
        paragraph(
          'Engelhard and colleagues (JMIR, 2021) tested QuitEye on 8,008 photos of 48 smokers. Their data is private, so these figures are no target for this study.',
        ),
        publishedTable(),
      ),
      section('Tuning', tuningTable(metrics)),
      methodSection(methodRows(metrics), metrics),
    ],
  });
}
