// The units that a table may be in, and how a user names them: acc=g,gyro=deg/s.
import { z } from 'zod';
import { quote, UnlitError } from '../core/errors.ts';
import { STANDARD_GRAVITY } from '../core/motion-units.ts';
import { anyOf } from '../core/text.ts';
import { fromPercent } from './cells.ts';
import type { Row } from './row.ts';

/** What a value is multiplied by. The first of each is the study's own. */
export const UNITS = {
  acc: { 'm/s2': 1, g: STANDARD_GRAVITY, mg: STANDARD_GRAVITY / 1000, 'cm/s2': 0.01, 'ft/s2': 0.3048 },
  gyro: { 'rad/s': 1, 'deg/s': Math.PI / 180, 'mdeg/s': Math.PI / 180_000 },
  mag: { uT: 1, gauss: 100, mT: 1000, T: 1e6, nT: 0.001, milligauss: 0.1 },
  probability: { fraction: 1, percent: 0.01 },
} satisfies Record<string, Record<string, number>>;

export type Quantity = keyof typeof UNITS;

/** `mixed` is whichever unit fits each person, and `as-is` is not checked. */
export interface Unit {
  name: string;
  factor: number;
}

export type Units = Partial<Record<Quantity, Unit>>;

const SPELLINGS: Record<string, string> = { '%': 'percent', dps: 'deg/s', mdps: 'mdeg/s', tesla: 't' };

function choicesFor(quantity: Quantity): string[] {
  return [...Object.keys(UNITS[quantity]), ...(quantity === 'probability' ? [] : ['mixed', 'as-is'])];
}

function parseUnit(quantity: Quantity, written: string): Unit | undefined {
  const isInverted = quantity !== 'probability' && written.startsWith('-');
  const plain = written.slice(Number(isInverted)).normalize('NFKC').toLowerCase();
  const spelt = SPELLINGS[plain] ?? plain.replace('^', '').replace('μ', 'u').replace('°', 'deg');
  const name = choicesFor(quantity).find((choice) => choice.toLowerCase() === spelt);
  const factors: Record<string, number> = UNITS[quantity];
  return name === undefined ? undefined : { name, factor: (factors[name] ?? 1) * (isInverted ? -1 : 1) };
}

/** A minus before a unit turns the sign, as iOS needs. */
export function parseUnits(text = ''): Units {
  const units: Units = {};
  for (const part of text.replace(/\s/g, '').split(',').filter(Boolean)) {
    const [name, written = ''] = part.split('=');
    const quantity = (Object.keys(UNITS) as Quantity[]).find((own) => own === name.toLowerCase());
    const unit = quantity && parseUnit(quantity, written);
    if (!quantity || !unit) {
      const remedy = quantity
        ? `Give ${quantity} as ${anyOf(choicesFor(quantity))}`
        : `Give units for ${anyOf(Object.keys(UNITS))}, such as acc=g,gyro=deg/s`;
      throw new UnlitError('usage', `${quote(part)} is not a unit.`, remedy);
    }
    units[quantity] = unit;
  }
  return units;
}

export const unitsText = z
  .string('Give text such as acc=g,gyro=deg/s')
  .overwrite((text) => text.replace(/\s/g, ''))
  .superRefine((text, context) => {
    try {
      parseUnits(text);
    } catch (error) {
      context.addIssue({ code: 'custom', input: text, message: (error as UnlitError).remedy });
    }
  });

export function howToState(units: string): string {
  return `--table-units ${units} (in study.yaml, \`table_units: ${units}\`)`;
}

/** As a fraction, or NaN. */
export function probabilityIn(row: Row, column: string, { probability }: Units): number {
  const value = row.numeric(column);
  const isPercent = probability?.name === 'percent' && !row.text(column).endsWith('%');
  const chance = isPercent ? fromPercent(value) : value;
  if (!(chance > 1 && chance <= 100) || isPercent) return chance;
  throw new UnlitError(
    'bad-input',
    `The probability is ${value}, which is above 1 and looks like a percentage.`,
    `If the column is in percent, pass ${howToState('probability=percent')}.`,
  );
}
