import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { abstinence, effect, power } from '../src/api/index.node.ts';
import { unlit } from './support/cli.ts';
import { folderWith, read } from './support/files.ts';
import { asCsv, trialPoints } from './support/trial-points.ts';

describe('effect', () => {
  const ROWS = trialPoints({ seed: 3, binary: true, effect: -0.5, people: 30, length: 30 });
  const CSV = asCsv(ROWS);
  const people = Array.from(
    { length: 30 },
    (_, i) => `${i},${['none', 'Patch', '<b>gum'][i % 3]},${i ? 'active' : 'withdrawn'}`,
  );
  const studyWith = (decisions = CSV) =>
    folderWith({
      'decisions.csv': decisions,
      'participants.csv': `participant,aid,status\n${people.join('\n')}`,
      'study.yaml': 'simulated: true\nintervention: { analysis: { moderators: [aid], controls: [last] } }',
    });
  const study = studyWith();

  test('the command runs the frozen analysis, and writes a report that escapes text', async () => {
    const out = folderWith();
    const { code, stdout, stderr } = await unlit('effect', study, '--out', out);
    expect([code, stderr]).toEqual([0, '']);
    expect(stdout).toMatch(/^Simulated data\. Being assigned a prompt lowered/);
    expect(JSON.parse(read(out, 'effect.json'))).toMatchObject({
      primary: true,
      method: 'emee',
      effects: [{ term: '(Intercept)' }, { term: 'aid=none' }, { term: 'aid=patch' }],
    });
    expect(read(out, 'report.html')).toMatch(/Simulated data.*&lt;b&gt;gum/s);
    expect(read(out, 'report.html')).not.toMatch(/<b>|NaN/);
  });

  test('it says when another analysis is asked for', async () => {
    const { stdout, stderr } = await unlit(
      'effect',
      study,
      '--json',
      '--moderators',
      'none',
      '--method',
      'wcls',
    );
    expect(JSON.parse(stdout)).toMatchObject({ primary: false, effects: { length: 1 } });
    expect(stderr).toContain('differs in its moderators and method');
  });

  test('a file as a spreadsheet saves it, with other names and repeated rows, gives the same result', async () => {
    const saved = asCsv(
      [...ROWS, ...ROWS.slice(0, 9)].map((row) => ({ ...row, treated: row.treated ? 'Yes' : 'no' })),
    )
      .replace('participant', 'User ID')
      .replaceAll(',', ';')
      .replaceAll('.', ',');
    const file = join(folderWith({ 'log.csv': `Trial log\n\n${saved}` }), 'log.csv');
    const [theirs, clean] = [
      await effect(file, { participant: 'User ID' }),
      await effect(study, { moderators: [], controls: [] }),
    ];
    expect(theirs).toMatchObject({
      effects: clean.effects,
      decisionPoints: 900,
      primary: null,
      simulated: false,
    });
  });

  test('points that the server missed share a time, and are not duplicates', async () => {
    const rows = ROWS.map((row) => ({ ...row, due: row.time, time: row.available ? row.time : 0 }));
    expect((await effect(studyWith(asCsv(rows)))).decisionPoints).toBe(900);
  });

  test.each([
    ['0,99,0,0,1,1,0,0', 'row 902: This point was treated while unavailable'],
    ['0,99,1,0,0,1,0,0', 'row 902: This point is available, but its probability is 0'],
    ['0,99,1,1,1,1,0,0', 'its probability is 1'],
    ['0,99,1,,1,1,0,0', 'its probability is empty'],
    ['0,99,1,0.5,,1,0,0', 'The column treated is empty'],
    ['0,99,1,0.5,1,1,l,0', 'row 902: "l" in column last is not a number'],
    ['0,1,1,0.5,1,1,0,0', '"0" has this decision point twice'],
  ])('the row %s is refused', (row, message) =>
    expect(effect(studyWith(CSV + row))).rejects.toThrow(message),
  );

  test.each([
    ...['opened', 'delivered', 'treated', 'outcome', 'status'].map((name) => [
      { controls: [name] },
      'not known before',
    ]),
    [{ outcome: 'last' }, '"last" is not known before'],
    [{ controls: ['mood'] }, 'no column "mood" here or in the participants table'],
    [{ available: 'avail' }, 'Name yours with --available'],
    [{ probability: 1 }, '--probability cannot be 1'],
  ])('%j is refused', (options, message) => expect(effect(study, options)).rejects.toThrow(message));

  test('a covariate with a later time of its own is refused', async () => {
    const at = (seconds) => new Date(Date.UTC(2025, 0, 1, 0, 0, seconds)).toISOString();
    const timed = (lag) =>
      studyWith(asCsv(ROWS.map((row) => ({ ...row, time: at(row.time), last_time: at(row.time + lag) }))));
    await expect(effect(timed(1))).rejects.toThrow('last_time is later');
    expect((await effect(timed(0))).primary).toBe(true);
  });
});

describe('abstinence', () => {
  const FILES = {
    'participants.csv':
      'participant,timezone,quit_date,arm\na,UTC,2025-01-01,Support\nb,UTC,2025-01-01,support\nc,UTC,2025-01-01,control\nd,UTC,2025-03-01,control',
    'surveys.csv':
      'participant,time,smoked_7_days,smoked_since_grace\na,2025-01-29 10:00,no,no\nb,2025-02-01 10:00,no,no\nc,2025-02-20 10:00,,',
    'events.csv': 'participant,time,event\nb,2025-01-30 09:00,lapse\na,2025-01-28 09:00,craving',
    'carbon_monoxide.csv': 'participant,time,ppm\na,2025-01-30,6',
  };
  const study = folderWith(FILES);

  test('a researcher’s own files go by the time since quitting', async () => {
    const { stdout, stderr } = await unlit('abstinence', study, '--days', '28');
    expect(stdout).toContain(
      'Day 28: 3 due, of whom 2 answered and 0 withdrew without answering; 1 not yet due',
    );
    expect(stdout).toMatch(
      /Prolonged abstinence, verified\n.*\n.*\nsupport +50\.0% \(9\.5 to 90\.5\) +2 +1 +0 +1 +0 +0/,
    );
    expect(stderr).toContain('--as-of');
  });

  test.each([
    [{ ignoreLogs: true }, [0, 1], [2, 2]],
    [{ ppm: 6 }, [0, 1], [0, 2]],
    [{ asOf: '2025-06-01' }, [0, 2], [1, 2]],
    [{ asOf: '2025-01-29', ignoreLogs: true }, [0, 1], [1, 2]],
  ])('with %j', async (options, ...expected) => {
    const { followUps } = await abstinence(study, { days: [28], ...options });
    expect(followUps[0].rates[0].arms.map(({ abstinent, due }) => [abstinent, due])).toEqual(expected);
  });

  test.each([
    [{ 'study.yaml': 'format: 1' }, '--days 28,84'],
    [{ 'study.yaml': 'exported: { blinded: true }' }, 'This export is blinded'],
    [{ 'surveys.csv': 'participant,time,smoked' }, 'no column "smoked_7_days"'],
    [{ 'participants.csv': 'participant\na' }, 'Nobody has a quit date'],
  ])('%j is refused', (files, message) =>
    expect(
      abstinence(folderWith({ ...FILES, 'study.yaml': 'follow_ups: { days: [28] }', ...files })),
    ).rejects.toThrow(message),
  );
});

describe('power', () => {
  /** From the variance that one person adds to the estimate, with Guenther's allowance for t. */
  const byFormula = (variance, size) => ((1.95996 + 0.84162) ** 2 * variance) / size ** 2 + 1.95996 ** 2 / 2;
  const DESIGN = { days: 20, perDay: 2, answered: 0.75, probability: 0.4, trials: 1000 };
  const [treated, untreated] = [30 * 0.4, 30 * 0.6];

  test('for a continuous outcome, the size is that of a formula', async () => {
    const { people } = await power({
      ...DESIGN,
      outcome: 'continuous',
      effect: 0.15,
      effectSpread: 0.2,
      icc: 0.3,
    });
    expect(Math.abs(people / byFormula(1 / treated + 1 / untreated + 0.2 ** 2, 0.15) - 1)).toBeLessThan(0.1);
  });

  test('and for a binary one', async () => {
    const { people } = await power({ ...DESIGN, rate: 0.2, effect: 0.7, effectSpread: 0 });
    const variance = (1 - 0.14) / (0.14 * treated) + (1 - 0.2) / (0.2 * untreated);
    expect(Math.abs(people / byFormula(variance, Math.log(0.7)) - 1)).toBeLessThan(0.1);
  });

  test('with no effect one trial in twenty finds one, and a seed repeats a run', async () => {
    const { sizes } = JSON.parse((await unlit('power', '--effect', '1', '--people', '30', '--json')).stdout);
    expect(Math.abs(sizes[0].estimate - 0.05)).toBeLessThan(0.02);
    expect((await power({ effect: 1, people: [30] })).sizes).toEqual(sizes);
  });

  test.each([
    [{ effect: 0.9999 }, 'more than 10,000 people'],
    [{ effect: 1 }, 'no effect'],
    [{ effect: -0.2 }, 'is not above 0'],
    [{ effect: 2, rate: 0.6 }, 'above 1'],
    [{ outcome: 'continuous', rate: 0.2 }, 'does not apply'],
  ])('%j is refused', (options, message) => expect(power(options)).rejects.toThrow(message));
});
