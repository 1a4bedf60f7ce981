// One of the researcher's rows as the cells of the study's table.
import { dirname, relative, resolve } from 'node:path';
import { UnlitError } from '../../../core/errors.ts';
import { CHANNELS, EVENT_KINDS, PHOTO_LABELS, STATUSES, TRIGGERS } from '../../../core/records.ts';
import { zoneNamed } from '../../../core/time.ts';
import { fromPercent, isMissing, parseChoice, parseNumber, parseYesNo } from '../../cells.ts';
import { plainId } from '../../ids.ts';
import { levelOf } from '../../records.node.ts';
import type { Row } from '../../row.ts';
import { TIME_COLUMNS } from '../../table.node.ts';
import { knownColumns, type TableName } from '../../tables.ts';
import { parseUnits, probabilityIn } from '../../units.ts';
import type { Mapping } from './mapping.node.ts';
import type { Input, Origin } from './origins.node.ts';
import { type TimesSeen, timeCell } from './time-cells.node.ts';

const IDS = ['participant', 'id', 'thread', 'parent', 'author'];
const WRITINGS = ['title', 'text', 'features'];
const NUMBERS: readonly string[] = [...CHANNELS, 'level', 'ppm', 'probability'];
const FLAGS: readonly string[] = [...PHOTO_LABELS, 'available', 'treated'];
const CHOICES: Record<string, readonly string[]> = {
  event: EVENT_KINDS,
  trigger: TRIGGERS,
  status: STATUSES,
};
const PLAIN_NUMBER = /^-?\d+(\.\d+)?$/;

export interface Target {
  name: TableName;
  /** The study's folder. */
  out: string;
}

/** From the texts of its origin, none of them missing. */
type Convert = (texts: string[], row: Row) => string;

function numberCell(column: string, { parts }: Origin, { table }: Input, { tableUnits }: Mapping): Convert {
  const isPercent = column === 'probability' && parseUnits(tableUnits).probability?.name === 'percent';
  const mark = parts.length > 0 ? table.decimal : undefined;
  return (texts) => {
    if (texts.length === 1 && !isPercent && mark !== ',' && PLAIN_NUMBER.test(texts[0])) return texts[0];
    const sum = texts.reduce(
      (total, text, part) => total + parseNumber(text, parts[part] ?? column, mark),
      0,
    );
    if (isPercent && !texts[0].endsWith('%')) return String(fromPercent(sum));
    return String(texts.length > 1 ? Number(sum.toPrecision(12)) : sum);
  };
}

/** Any other column keeps its text, but the table can have only one decimal mark. */
function freeCell(column: string, { table }: Input): Convert {
  return (texts) => {
    const text = texts.join(' ');
    const hasMark =
      table.decimal === ',' &&
      /^[-+−]?([1-9]\d{0,2}(\.\d{3})+|\d*)(,\d+)?(e[-+]?\d+)?$/i.test(text) &&
      /[.,]/.test(text);
    return hasMark ? String(parseNumber(text, column, ',')) : text;
  };
}

function converter(
  column: string,
  origin: Origin,
  input: Input,
  mapping: Mapping,
  target: Target,
  times: TimesSeen,
): Convert {
  if (!knownColumns(target.name).includes(column)) return freeCell(column, input);
  if (IDS.includes(column)) return (texts) => texts.map(plainId).join('-');
  if (WRITINGS.includes(column)) return (texts) => texts.join(' ');
  if (TIME_COLUMNS.includes(column)) return timeCell(column, origin, input.table, mapping, times);
  if (NUMBERS.includes(column)) return numberCell(column, origin, input, mapping);
  if (FLAGS.includes(column)) return ([text]) => String(parseYesNo(text, column));
  if (column === 'file')
    return (texts) =>
      relative(target.out, resolve(dirname(input.table.file), texts.join('/').replaceAll('\\', '/')));
  return freeCell(column, input);
}

/** SPSS may write the code 1 as 1.00. */
function codeOf(text: string): string {
  return text.replace(/^(-?\d+)[.,]0+$/, '$1').toLowerCase();
}

/** For each of `columns`, what gives its cell. It is empty where the file has nothing. */
export function cellMakers(
  columns: string[],
  input: Input,
  mapping: Mapping,
  target: Target,
  times: TimesSeen,
): ((row: Row) => string)[] {
  return columns.map((column) => {
    const origin = input.origins.get(column);
    if (!origin) return () => '';
    const convert = converter(column, origin, input, mapping, target, times);
    const codes = [
      ...(IDS.includes(column) ? [] : (mapping.missing ?? [])).map((code) => [code, '']),
      ...Object.entries(mapping.values?.[column] ?? {}),
    ];
    const meanings = new Map(codes.map(([code, meaning]) => [codeOf(code.trim()), meaning]));
    // None can be an answer or a name, so there it is left for the table's reader to judge.
    const keepsWords =
      !knownColumns(target.name).includes(column) ||
      (column !== 'participant' && [...IDS, ...WRITINGS].includes(column));
    const isEmpty = keepsWords ? (text: string) => text === '' : isMissing;
    return (row) => {
      const texts =
        origin.constant === undefined ? origin.parts.map((part) => row.text(part)) : [origin.constant];
      for (const text of meanings.size > 0 ? texts : []) {
        const meaning = meanings.get(codeOf(text));
        if (meaning !== undefined) return meaning;
      }
      return texts.some(isEmpty) ? '' : convert(texts, row);
    };
  });
}

/** Refuses a made row that the study's readers would, while its place in the researcher's file is known. */
export function rowCheck(name: TableName): (made: Row) => void {
  const checks = knownColumns(name).flatMap((column): ((made: Row) => unknown)[] => {
    if (column === 'level') return [levelOf];
    if (column === 'probability') return [(made) => probabilityIn(made, column, {})];
    if (column === 'timezone') return [(made) => made.has(column) && zoneNamed(made.text(column))];
    if (FLAGS.includes(column)) return [(made) => parseYesNo(made.text(column), column)];
    return column in CHOICES ? [(made) => made.has(column) && checkChoice(made.text(column), column)] : [];
  });
  return (made) => {
    for (const check of checks) check(made);
  };
}

function checkChoice(text: string, column: string): void {
  try {
    parseChoice(text, column, CHOICES[column]);
  } catch (error) {
    const remedy = `Say which of ${CHOICES[column].join(', ')} it stands for, with --values ${column}:<yours>=${CHOICES[column][0]}.`;
    throw new UnlitError('bad-input', (error as UnlitError).problem, remedy);
  }
}
