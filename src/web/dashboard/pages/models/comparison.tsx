import { dot, ruleX, ruleY, tickX } from '@observablehq/plot';
import type { ReactNode } from 'react';
import { fixed, percent, whole } from '../../../../core/text.ts';
import type { EvaluationGist } from '../../../../store/model-versions.node.ts';
import type { VersionedKind } from '../../../../store/schema/training.ts';
import { Card, Table } from '../../kit.ts';
import { Chart, COLOURS } from '../../ui/chart.tsx';
import { KINDS } from './words.ts';

type Compared = EvaluationGist & { version: number };
type Measure = [label: string, cell: (gist: EvaluationGist) => string];

const UNKNOWN = '–';

function shown(value: number | null | undefined, format: (value: number) => string = fixed): string {
  return value == null ? UNKNOWN : format(value);
}

export function aucInWords({ auc, aucInterval: [low, high] }: EvaluationGist): string {
  return low == null ? shown(auc) : `${shown(auc)} (${shown(low)} to ${shown(high)})`;
}

function measuresOf(kind: VersionedKind): Measure[] {
  const [people, rows] = KINDS[kind].units;
  const alerts: Measure[] = [
    ['Events caught', (gist) => shown(gist.eventsCaught, percent)],
    ['At alerts a day', (gist) => shown(gist.alertsPerDay, (value) => fixed(value, 1))],
  ];
  return [
    ['AUC (95% interval)', aucInWords],
    ['AUC within a person', (gist) => shown(gist.aucWithinPeople)],
    ['AUC of the best baseline', (gist) => shown(gist.baselineAuc)],
    ['Average precision', (gist) => shown(gist.averagePrecision)],
    ['Brier score (lower is better)', (gist) => shown(gist.brier)],
    ['Calibration slope (1 is ideal)', (gist) => shown(gist.calibrationSlope, (value) => fixed(value, 2))],
    ...(kind === 'risk' || kind === 'sensors' ? alerts : []),
    [people, (gist) => shown(gist.people, whole)],
    [rows, (gist) => shown(gist.rows, whole)],
    ['Method', (gist) => gist.method],
  ];
}

export function Comparison({ kind, compared }: { kind: VersionedKind; compared: Compared[] }): ReactNode {
  const y = ({ version }: Compared): string => `Version ${version}`;
  const lowest = Math.min(0.5, ...compared.flatMap((own) => [own.aucInterval[0] ?? 1, own.baselineAuc ?? 1]));
  return (
    <Card
      title="Comparison"
      note="Each version was evaluated on the data there was when it was trained, so a difference may come from the data as much as from the model."
    >
      <Chart
        alt={`AUC on held-out data. ${compared.map((own) => `${y(own)}: ${aucInWords(own)}`).join('. ')}.`}
        legend={[
          { label: 'The model, with its 95% interval', colour: COLOURS.accent },
          { label: 'Its best baseline', colour: COLOURS.caution },
        ]}
        options={() => ({
          height: 55 + 36 * compared.length,
          marginLeft: 80,
          marginBottom: 42,
          x: { domain: [lowest, 1], nice: true, grid: true, ticks: 5, label: 'AUC (0.5 is chance)' },
          y: { type: 'band', domain: compared.map(y), label: null, tickSize: 0, padding: 0.4 },
          marks: [
            ruleX([0.5], { stroke: COLOURS.soft, strokeDasharray: '3 3' }),
            ruleY(compared, {
              y,
              x1: (own: Compared) => own.aucInterval[0],
              x2: (own: Compared) => own.aucInterval[1],
              stroke: COLOURS.accent,
              strokeWidth: 2,
            }),
            tickX(compared, { y, x: 'baselineAuc', stroke: COLOURS.caution, strokeWidth: 3 }),
            dot(compared, { y, x: 'auc', r: 5, fill: COLOURS.accent }),
          ],
        })}
      />
      <Table
        label="Figures by version"
        rows={measuresOf(kind)}
        columns={[
          { header: 'On held-out data', cell: ([label]) => label },
          ...compared.map((own) => ({
            header: y(own),
            numeric: true,
            cell: ([, cell]: Measure) => cell(own),
          })),
        ]}
      />
    </Card>
  );
}
