import { type ReactNode, useState } from 'react';
import { counted, countedPeople, percent, whole } from '../../../../core/text.ts';
import type { Calibration, LiveCalibration } from '../../../../server/models/calibration.node.ts';
import { Card, Empty, Field, Loaded, Notice, Options, Stat, Stats, useApi, useStudy } from '../../kit.ts';
import { CalibrationChart, formatFor, type Outcome } from './calibration-chart.tsx';
import { nameOf } from './words.ts';

const VERDICTS = {
  'in-line': 'On average, its risks are in line with what people reported.',
  'too-high': 'On average, its risks are higher than what people reported.',
  'too-low': 'On average, its risks are lower than what people reported.',
};

function Verdict({ model, outcome }: { model: Calibration; outcome: Outcome }): ReactNode {
  if (model.verdict === 'too-few') return null;
  if (model.verdict !== 'not-comparable')
    return <Notice tone={model.verdict === 'in-line' ? 'good' : 'caution'}>{VERDICTS[model.verdict]}</Notice>;
  return (
    <Notice>
      {outcome.isSmoking
        ? `The model looks ${counted(model.horizonMinutes, 'minute')} ahead and the outcome covers ${whole(outcome.windowMinutes)}`
        : `The outcome is the answer to “${outcome.item}”, not whether someone smoked`}
      , so the two need not be equal. This shows only whether they move together.
    </Notice>
  );
}

function Figures({ outcome, fewest, models }: LiveCalibration): ReactNode {
  const [version, setVersion] = useState<number>();
  if (!outcome)
    return (
      <Empty title="This study measures no outcome">It needs an intervention with an outcome survey.</Empty>
    );
  const model = models.find((each) => each.version === version) ?? models.at(0);
  if (!model)
    return (
      <Empty title="No outcomes yet">They come once people are randomised and answer the survey after.</Empty>
    );
  const [{ overall }, format] = [model, formatFor(outcome)];
  const least = `${counted(fewest.outcomes, 'outcome')} from ${countedPeople(fewest.people)}`;
  return (
    <>
      <div className="row">
        <Field label="Scored by">
          <select value={model.version} onChange={({ target }) => setVersion(Number(target.value))}>
            <Options of={models.map((each) => [each.version, nameOf('risk', each.version)])} />
          </select>
        </Field>
      </div>
      <Verdict model={model} outcome={outcome} />
      {overall ? (
        <Stats>
          <Stat label="Mean risk" value={percent(overall.predicted)} />
          <Stat
            label={outcome.isSmoking ? 'Said they smoked' : 'Mean outcome'}
            value={format(overall.observed)}
            note={`95% interval ${overall.interval.map(format).join(' to ')}`}
          />
          <Stat
            label="Outcomes"
            value={whole(overall.outcomes)}
            note={`from ${countedPeople(overall.people)}`}
          />
        </Stats>
      ) : (
        <Empty title={`Only ${counted(model.outcomes, 'outcome')} so far`}>It takes {least}.</Empty>
      )}
      {model.bands.length > 0 && <CalibrationChart model={model} outcome={outcome} />}
      {overall && (
        <p className="soft">
          A band of risk is drawn once it has {least}. Only answered surveys count, and they are asked only
          where risk was high enough to randomise. Messages that help would lower the outcomes.
        </p>
      )}
    </>
  );
}

export function CalibrationCard(): ReactNode {
  const query = useApi<LiveCalibration>(`${useStudy().api}/calibration`);
  return (
    <Card
      title="Live calibration"
      note="The risk logged at each randomisation against the outcome that followed. Moments with and without a message are pooled, so it unblinds nobody."
    >
      <Loaded query={query}>{(data) => <Figures {...data} />}</Loaded>
    </Card>
  );
}
