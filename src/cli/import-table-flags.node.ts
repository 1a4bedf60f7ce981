import { InvalidArgumentError } from 'commander';
import { group, words } from './flags.node.ts';

type Pairs = Record<string, string>;

/** A comma ends a pair only where another follows, as a column's name may hold one. */
function pairsIn(text: string, example: string): [string, string][] {
  return text.split(/,(?=[^,=]+=)/).map((pair) => {
    const [, name, value] = /^([^=]+)=(.*)$/.exec(pair.trim()) ?? [];
    if (name === undefined) throw new InvalidArgumentError(`Give pairs such as ${example}.`);
    return [name.trim(), value];
  });
}

function pairs(example: string): (text: string, earlier?: Pairs) => Pairs {
  return (text, earlier) => ({ ...earlier, ...Object.fromEntries(pairsIn(text, example)) });
}

function meanings(text: string, earlier: Record<string, Pairs> = {}): Record<string, Pairs> {
  const example = 'event:1=smoke,2=craving';
  const all = new Map(Object.entries(earlier));
  let column: string | undefined;
  for (const [written, meaning] of pairsIn(text, example)) {
    const [, named = column, code] = /^(?:([^:]+):)?(.*)$/.exec(written) ?? [];
    if (named === undefined) throw new InvalidArgumentError(`Start with the column, as in ${example}.`);
    column = named;
    all.set(named, { ...all.get(named), [code]: meaning });
  }
  return Object.fromEntries(all);
}

export const OWN_TABLES = group('Your own table:', [
  ['--table <name>', 'which of the study’s it is (default: by its name or columns)'],
  [
    '--columns <ours=yours,…>',
    'such as participant=ID,time=Date+Clock,acc_x=ax',
    pairs('participant=ID,time=Date'),
  ],
  [
    '--set <column=value,…>',
    'one value for all rows; {file} and {folder} stand for those names',
    pairs('event=smoke'),
  ],
  ['--values <column:yours=ours,…>', 'such as event:1=smoke,2=craving,sex:0=male,1=female', meanings],
  ['--missing <a,b>', 'your codes for a missing value, such as -99,UNK', words],
  ['--table-units <a=x,b=y>', 'such as acc=g,gyro=deg/s,mag=gauss,probability=percent'],
  ['--dates <order>', 'day-first or month-first, for dates such as 01/05/2024'],
  ['--start <time or column>', 'what time counts from, if it is relative'],
  ['--time-unit <unit>', 'of a relative time: ns, us, ms, s (default), min, h or d'],
  ['--mapping <file>', 'a YAML file with any of these options as keys'],
]);
