// A simulated trial of any size, written straight into a server's database. Only its shape is lifelike.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'libsql';
import { Random } from '../dist/core/random.js';
import { DAY, HOUR, isoDate, MINUTE } from '../dist/core/time.js';
import { protocolTemplate, saveStudy } from '../dist/server/index.node.js';
import { hashOf } from '../dist/store/secrets.node.js';
import { readProtocol } from '../dist/trial/read-protocol.js';
import { promptsOn } from '../dist/trial/schedule.js';
import { clockOf } from '../dist/trial/settings.js';
import { WORK } from './harness.mjs';

export const STUDY = 'trial';
/** The data ends here, so a server's clock should start here. */
export const END = Date.UTC(2025, 4, 1);
const ZONES = ['Europe/London', 'America/New_York', 'America/Los_Angeles', 'Asia/Kolkata'];
const READINGS = 10;

export const idOf = (index) => `p${String(index).padStart(9, '0')}`;
export const tokenOf = (index) => `bench-device-${index}`;

function answersTo(items, random) {
  const answer = {
    yes_no: () => random.chance(0.3),
    scale: () => 2 + random.below(4),
    number: ({ min, max }) => Math.round(random.uniform(min, max)),
    choice: ({ options }) => random.pick(options).id,
    choices: ({ options }) => [random.pick(options).id],
    text: () => 'Some words, as typed',
  };
  return Object.fromEntries(items.map((item) => [item.id, answer[item.type](item)]));
}

function literal(value) {
  if (typeof value === 'string') return `'${value.replaceAll("'", "''")}'`;
  return Buffer.isBuffer(value) ? `x'${value.toString('hex')}'` : (value ?? 'null');
}

/** Collects rows, and writes them a table at a time: binding each value would take minutes. */
function writer(database) {
  const tables = new Map();
  return {
    add(table, row) {
      if (!tables.has(table)) tables.set(table, { columns: Object.keys(row), rows: [] });
      tables.get(table).rows.push(`(${Object.values(row).map(literal)})`);
    },
    flush() {
      for (const [table, { columns, rows }] of tables)
        database.exec(`insert into ${table} (${columns.map((name) => `"${name}"`)}) values ${rows}`);
      tables.clear();
    },
  };
}

/** Adds a person, and returns what adds one of their days. */
function enrol(index, protocol, add, start, seed) {
  const [participant, random] = [idOf(index), new Random(seed, index)];
  const settings = { timezone: random.pick(ZONES), wakes: '07:00', sleeps: '23:00', prompts: true };
  const zones = [[start, settings.timezone]];
  const clock = clockOf({ zones });
  const quitDay = clock.day(start) + protocol.baseline_days;
  const [startDate, quitDate] = [clock.day(start), quitDay].map(isoDate);
  const [diligence, lapsing] = [random.uniform(0.5, 1), random.uniform() ** 8];
  const [silentFrom, hasSensors] = [random.chance(0.08) ? random.uniform(start, END) : END, index % 3 === 0];
  const withdrawn = silentFrom < END && random.chance(0.3) ? Math.round(silentFrom) : null;
  const consent = { version: 1, kinds: ['reports', 'motion'] };
  const { messages, probability } = protocol.intervention;
  const newId = () =>
    `${random
      .below(2 ** 32)
      .toString(16)
      .padStart(8, '0')}-0000-4000-8000-${`${++ids}`.padStart(12, '0')}`;
  let ids = 0;

  const record = (kind, at, body, trigger = 'report') => {
    const [id, time] = [newId(), Math.round(at)];
    if (time >= silentFrom) return null;
    add('records', { participant, id, kind, time, received: time, trigger, body: JSON.stringify(body) });
    return id;
  };
  /** Returns the answers, if there were any. */
  const ask = ({ id, survey, trigger, due, expires }, decision = null) => {
    if (due >= (withdrawn ?? END)) return undefined;
    const answers = survey && random.chance(diligence) && answersTo(protocol.surveys[survey].items, random);
    const body = { survey, protocolVersion: 1, answers, prompt: id };
    const answer = answers ? record('answers', due + 5 * MINUTE, body, trigger) : null;
    add('prompts', {
      ...{ participant, id, survey, trigger, due, expires, closes: expires, postpone_minutes: 20 },
      ...{ cancelled: 0, answer, delivery: index % 50 === 7 ? 'refused' : 'pushed', decision },
    });
    return answer && answers;
  };
  const decide = (due) => {
    const [sinceQuit, hour] = [clock.day(due) - quitDay, (clock.wall(due) % DAY) / HOUR];
    const risk = 0.02 + 0.1 * Math.sin(hour / 4) ** 2 + 0.5 * random.uniform() ** 6;
    const isAwake = hour >= 7 && hour <= 21;
    const reason = sinceQuit < 0 ? 'not_in_phase' : isAwake ? (risk < 0.22 ? 'low_risk' : null) : 'asleep';
    const message = !reason && random.chance(probability) ? random.pick(messages) : undefined;
    const prompt = { trigger: 'scheduled', due: due + HOUR, expires: due + 2 * HOUR };
    const answers = !reason && ask({ ...prompt, id: `outcome:${due}`, survey: 'outcome' }, due);
    if (message) ask({ ...prompt, id: `support:${due}`, survey: '', due }, due);
    const opened = message && random.chance(diligence) ? due + MINUTE : null;
    if (opened) record('support', opened, { action: 'opened', support: `support:${due}` });
    // Spreading groups of these would double the time to build a study.
    add('decisions', {
      participant,
      due,
      study: STUDY,
      time: due,
      protocol_version: 1,
      available: Number(!reason),
      reason,
      risk,
      threshold: 0.22,
      model: 'unfitted',
      hour,
      days_since_quit: sinceQuit,
      recent_lapse: 0,
      reasons: reason ? null : '[{"cue":"urge","text":"You said that your urge was strong."}]',
      probability: reason ? 0 : probability,
      treated: Number(Boolean(message)),
      opened,
      option: message?.option,
      message: message?.id,
      delivery: message && 'pushed',
      outcome: answers ? Number(answers.smoked) : null,
      outcome_time: answers ? due + HOUR : null,
    });
  };

  add('participants', {
    ...{ id: participant, study: STUDY, joined: start, start_date: startDate, withdrawn, seed: index },
    ...{ consent: JSON.stringify(consent), preferences: JSON.stringify({ ...settings, quitDate, zones }) },
    ...{ recovery_hash: participant, planned: END },
  });
  add('devices', { hash: hashOf(tokenOf(index)), participant, created: start });
  add('consents', { participant, id: newId(), time: start, version: 1, kinds: 'reports motion' });
  record('settings', start, { changes: { ...settings, quitDate } });
  const baseline = { survey: 'baseline', protocolVersion: 1, answers: answersTo(protocol.baseline, random) };
  record('answers', start, baseline, 'scheduled');

  return (from) => {
    if (from >= (withdrawn ?? END)) return;
    const day = from / DAY;
    const awake = () => clock.instant(day * DAY + 7 * HOUR) + random.uniform(0, 16 * HOUR);
    for (const prompt of promptsOn(day, protocol, { ...settings, clock, startDate, quitDate, seed: index }))
      ask(prompt);
    if (protocol.follow_ups.days.includes(day - quitDay)) {
      const [id, due] = [`follow_up:day${day - quitDay}`, Math.round(awake())];
      ask({ id, survey: 'follow_up', trigger: 'scheduled', due, expires: due + 7 * DAY });
    }
    for (let chance = 0; chance < 12; chance++) {
      if (day < quitDay) record('event', awake(), { event: 'smoke' });
      else if (random.chance(lapsing / 6)) record('event', awake(), { event: 'lapse' });
      else if (random.chance(0.15))
        record('event', awake(), { event: 'craving', level: 1 + random.below(5) });
    }
    for (let due = from; due < from + DAY; due += HOUR) decide(due);
    for (const time of hasSensors ? [awake(), awake(), awake()].map(Math.round) : []) {
      const offsets = Int32Array.from({ length: READINGS }, (_, row) => 1000 * row);
      const values = Float32Array.from({ length: 3 * READINGS }, () => random.normal());
      const data = Buffer.concat(
        [Int32Array.of(7), offsets, values].map(({ buffer }) => Buffer.from(buffer)),
      );
      const chunk = { participant, id: newId(), time, received: time, trigger: 'random' };
      if (time < silentFrom) add('chunks', { ...chunk, source: 'devicemotion', readings: READINGS, data });
    }
  };
}

/** A data folder with this many people over so many days. It is built once, and again when this file changes. */
export async function largeStudy(people, data = join(WORK, `large-study-${people}`), days = 90, seed = 1) {
  const start = END - days * DAY;
  const yaml = `simulated: true\n${protocolTemplate('trial').replace('# forum:', 'forum:')}`;
  const [stamp, recipe] = [join(data, 'recipe'), hashOf(yaml + readFileSync(new URL(import.meta.url)))];
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === recipe) return data;
  console.error(`Building a simulated study of ${people} people in ${data}`);
  rmSync(data, { recursive: true, force: true });
  mkdirSync(WORK, { recursive: true });
  writeFileSync(join(WORK, 'trial.yaml'), yaml);
  await saveStudy(join(WORK, 'trial.yaml'), { data });

  const database = new Database(join(data, 'unlit.db'));
  database.exec('pragma synchronous = off; pragma foreign_keys = off; pragma cache_size = -1000000; begin');
  const [protocol, { add, flush }] = [readProtocol(yaml, 'trial.yaml'), writer(database)];
  add('trials', { study: STUDY, seed: 1, allocated: 0, frozen: start + protocol.baseline_days * DAY });
  const lives = Array.from({ length: people }, (_, index) => enrol(index, protocol, add, start, seed));
  // A day at a time, so that one person's rows lie scattered through the file, as they do in a real study.
  for (let from = start; from < END; from += DAY) {
    for (const live of lives) live(from);
    flush();
  }
  database.exec('commit; pragma wal_checkpoint(truncate)');
  database.close();
  writeFileSync(stamp, recipe);
  return data;
}
