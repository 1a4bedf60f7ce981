import { type ReactNode, useMemo, useState } from 'react';
import { clamp } from '../../../../core/numbers.ts';
import { whole } from '../../../../core/text.ts';
import type { Today } from '../../../../server/monitoring/today.node.ts';
import { Card, Field, Options, Pager, useStudy } from '../../kit.ts';
import { Legend } from '../../ui/chart.tsx';
import { dayInWords, LAYERS, type Layer, LEVEL_COLOURS, strength } from './layers.ts';
import { DayStrip, Everyone, type Strip } from './strips.tsx';
import { formatDay, isTakingPart, PersonLink } from './words.tsx';

const PAGE = 20;
const [FEWEST_DAYS, MOST_DATES] = [14, 120];
const ORDERS = { weakest: 'Weakest last week first', joined: 'Earliest to join first', id: 'By id' };
const ACROSS = { date: 'Their local date', day: 'Their day in the study' };

interface View {
  layer: keyof typeof LAYERS;
  order: keyof typeof ORDERS;
  across: keyof typeof ACROSS;
}

function mapOf(people: Today['people'], { layer, order, across }: View) {
  const startOf = ({ days }: Today['people'][number]): number => (across === 'date' ? days.first : 0);
  const end = Math.max(...people.map((own) => startOf(own) + own.days.reports.length));
  const first = Math.max(Math.min(...people.map(startOf)), across === 'date' ? end - MOST_DATES : 0);
  const strips = people.map((own) => {
    const levels = own.days.reports.map((_, index) => LAYERS[layer].levelOf(own.days, index));
    const keys = {
      weakest: isTakingPart(own) ? strength(levels, 7) : Number.MAX_VALUE,
      joined: own.joined,
      id: 0,
    };
    return { ...own, levels, offset: startOf(own) - first, key: keys[order] };
  });
  return { first, columns: Math.max(FEWEST_DAYS, end - first), strips: strips.sort((a, b) => a.key - b.key) };
}

function altOf({ levels }: Strip, layer: Layer): string {
  const counts = layer.levels.map(
    (words, level) => `${words}: ${levels.filter((own) => own === level).length}`,
  );
  return `${layer.label}, in days. ${counts.join('. ')}`;
}

export function Coverage({ people }: Pick<Today, 'people'>): ReactNode {
  const { schedules, consent } = useStudy().protocol;
  const layers = {
    ...(Object.keys(schedules).length > 0 && { surveys: LAYERS.surveys.label }),
    reports: LAYERS.reports.label,
    ...(consent.kinds.motion && { sensors: LAYERS.sensors.label }),
  };
  const [view, setView] = useState<View>({
    layer: layers.surveys ? 'surveys' : 'reports',
    order: 'weakest',
    across: 'date',
  });
  const [top, setTop] = useState(0);
  const [pointed, point] = useState('');
  const { first, columns, strips } = useMemo(() => mapOf(people, view), [people, view]);
  const from = clamp(top, 0, strips.length - 1);
  const [shown, layer] = [strips.slice(from, from + PAGE), LAYERS[view.layer]];
  const select = (label: string, key: keyof View, options: Record<string, string>): ReactNode => (
    <Field label={label}>
      <select value={view[key]} onChange={({ target }) => setView({ ...view, [key]: target.value })}>
        <Options of={Object.entries(options)} />
      </select>
    </Field>
  );
  const describe = ({ participant, days, levels }: Strip, index: number): void =>
    point(
      index in levels ? `${participant}, ${formatDay(days.first + index)}: ${dayInWords(days, index)}` : '',
    );
  return (
    <Card title="Coverage" note="A row for each person, and a cell for each of their own local days">
      <div className="fields">
        {select('Show', 'layer', layers)}
        {select('Order', 'order', ORDERS)}
        {select('Across', 'across', ACROSS)}
      </div>
      <Legend items={layer.levels.map((label, level) => ({ label, colour: LEVEL_COLOURS[level] }))} />
      <div className="coverage" onPointerLeave={() => point('')}>
        <div className="row spread soft axis">
          {[0, columns - 1].map((column) => (
            <span key={column}>
              {view.across === 'date' ? formatDay(first + column) : `Day ${column + 1}`}
            </span>
          ))}
        </div>
        {strips.length > PAGE && (
          <div className="strip">
            <small className="soft">All {whole(strips.length)}. Click to list any part.</small>
            <Everyone
              {...{ strips, columns, from, count: shown.length }}
              onChoose={(row) => setTop(PAGE * Math.floor(row / PAGE))}
            />
          </div>
        )}
        {shown.map((strip) => (
          <div key={strip.participant} className="strip">
            <PersonLink id={strip.participant} />
            <DayStrip
              {...{ strip, columns }}
              alt={altOf(strip, layer)}
              onPoint={(index) => describe(strip, index)}
            />
          </div>
        ))}
        <p className="soft pointed">
          {pointed || 'Point at a day for its figures. A gap is a day with nothing due.'}
        </p>
      </div>
      {strips.length > PAGE && (
        <Pager
          previous={from > 0 ? () => setTop(from - PAGE) : undefined}
          next={from + PAGE < strips.length ? () => setTop(from + PAGE) : undefined}
        >
          {whole(from + 1)}–{whole(from + shown.length)} of {whole(strips.length)}
        </Pager>
      )}
    </Card>
  );
}
