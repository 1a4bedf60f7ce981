import type { ReactNode } from 'react';
import { allOf, percent, whole } from '../../../../core/text.ts';
import type { Outcomes } from '../../../../server/results/figures.node.ts';
import type { Analysis } from '../../../../trial/effect/analysis.ts';
import type { Estimate } from '../../../../trial/effect/fit.ts';
import {
  assignmentRows,
  detailOf,
  headlineOf,
  METHOD_NAMES,
  measureOf,
  readable,
  robustnessOf,
  scenarioName,
  scenarioRows,
  termRows,
  withInterval,
} from '../../../../trial/effect/wording.ts';
import { Card, Empty, inWords, Notice, useStudy } from '../../kit.ts';
import { Intervals, TextTable } from './intervals.tsx';

const TITLE = 'The effect of a prompt';

function Estimates({
  analysis,
  named,
  table,
}: {
  analysis: Analysis;
  named: [string, Estimate][];
  table: ReactNode;
}): ReactNode {
  const rows = named.map(([label, own]) => {
    const [estimate, lower, upper] = [own.estimate, own.lower, own.upper].map((value) =>
      readable(analysis, value),
    );
    return { label, estimate, lower, upper, text: withInterval(analysis, own) };
  });
  return (
    <Intervals rows={rows} none={readable(analysis, 0)} x={{ label: measureOf(analysis) }} table={table} />
  );
}

/** Every category of each moderator, and the two ends of a number. */
function moderated({ moderation }: Analysis): [string, Estimate][] {
  return moderation.flatMap(({ moderator, at }) =>
    at
      .filter(({ value }, index) => typeof value === 'string' || index === 0 || index === at.length - 1)
      .map((own): [string, Estimate] => [
        `${inWords(moderator)} ${typeof own.value === 'string' ? own.value : Number(own.value.toPrecision(3))}`,
        own,
      ]),
  );
}

export function EffectCards({ effect, ratings }: Pick<Outcomes, 'effect' | 'ratings'>): ReactNode {
  const { protocol } = useStudy();
  const { outcome, analysis: plan } = protocol.intervention ?? {};
  if (!effect || 'problem' in effect)
    return (
      <Card title={TITLE}>
        <Empty title="No estimate yet">{effect?.problem ?? 'Nothing has been randomised.'}</Empty>
      </Card>
    );
  const { sensitivity, method, scale, average, effects, warnings } = effect;
  const controls = plan?.controls.length ? `, controlling for ${allOf(plan.controls)}` : '';
  return (
    <>
      <Card
        title={TITLE}
        note={
          outcome &&
          `The outcome is “${outcome.item}”, asked ${outcome.window_minutes} minutes after each randomisation.`
        }
      >
        <div>
          <p className="finding">{headlineOf(effect)}</p>
          <p>{detailOf(effect)}</p>
        </div>
        {warnings.map((warning) => (
          <Notice key={warning} tone="caution">
            {warning}
          </Notice>
        ))}
        <Estimates
          analysis={effect}
          named={[['On average', average], ...moderated(effect)]}
          table={
            <>
              <p className="soft">Each term is a {scale}.</p>
              <TextTable label="Terms of the effect" rows={termRows(effects)} />
            </>
          }
        />
        <p className="soft">
          The primary analysis, by assignment. {METHOD_NAMES[method]}
          {controls}.
          {ratings.rated > 0 &&
            ` Of ${whole(ratings.rated)} messages rated, people said that ${percent(ratings.helped / ratings.rated)} helped.`}
        </p>
      </Card>
      <Card
        title="Missing outcomes"
        note={sensitivity && 'The average effect without controls, under each assumption about them.'}
      >
        <p>{robustnessOf(effect)}</p>
        <TextTable label="Outcomes by assignment" rows={assignmentRows(effect)} />
        {sensitivity && (
          <Estimates
            analysis={effect}
            named={sensitivity.scenarios.map((own) => [scenarioName(own), own])}
            table={
              <TextTable
                label="Assumptions about missing outcomes"
                rows={scenarioRows(effect, sensitivity)}
              />
            }
          />
        )}
      </Card>
    </>
  );
}
