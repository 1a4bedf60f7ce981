import { join } from 'node:path';
import { Random } from '../../src/core/random.ts';
import { DAY, HOUR, MINUTE } from '../../src/core/time.ts';
import { modelFiles } from '../../src/signals/model-folder.node.ts';
import { DAY_ONE_RULE } from '../../src/signals/risk/rule.ts';
import { updateTrial } from '../../src/store/trials.node.ts';
import { folderWith, ROOT } from './files.ts';
import { inDatabase, startStudy } from './server.ts';

export const fixture = (kind) => join(ROOT, `e2e/fixtures/${kind}-format-1`);

export function startTrial(change = (text) => text) {
  return startStudy({ template: 'trial', change: (text) => change(`simulated: true\n${text}`) });
}

export function freeze(server) {
  return inDatabase(server, (db) => updateTrial(db, server.study, { frozen: server.clock.now() }));
}

/** A risk model's folder that holds the day-one rule's weights. */
export function riskModel(more) {
  const head = { format: 1, unlit: '0.1.0', signal: 'risk', model: 'made-up', notices: [], heldOutAuc: null };
  return folderWith({ 'model.json': modelFiles({ ...head, ...DAY_ONE_RULE, ...more }, {})['model.json'] });
}

export function evaluationOf(
  outcome,
  more,
  report = '<!doctype html><title>Report</title><h1>How it did</h1>',
) {
  const metrics = {
    ...{ signal: 'risk', model: 'made-up', protocol: 'honest', simulated: true },
    verdict: { outcome, headline: `Its verdict is ${outcome}.`, detail: 'Its figures.' },
    data: { people: 12, rows: 3400, positives: 210 },
    models: { 'made-up': { auc: 0.71, aucInterval: [0.66, 0.77], brier: 0.05 } },
    baselines: { clock: { auc: 0.55 }, habit: { auc: 0.62 } },
    ...more,
  };
  const predictions = 'participant,risk\nwombat,0.5\n';
  return folderWith({
    'metrics.json': JSON.stringify(metrics),
    'report.html': report,
    'predictions.csv': predictions,
  });
}

export function decision(participant, due, more) {
  const fixed = { study: 'trial', protocol_version: 1, available: 1, hour: 12, probability: 0.5, treated: 0 };
  return { ...fixed, participant, due, time: due, model: 'unfitted', ...more };
}

/** Enrols people who, over the last six days, lapsed more often after a strong urge. */
export async function livedTrial(server, count = 8) {
  const people = [];
  while (people.length < count) people.push(await server.join());
  const [random, start] = [new Random(5), Math.floor(server.clock.now() / DAY - 7) * DAY];
  await inDatabase(server, async (db) => {
    for (const { id: participant } of people) {
      const [records, decisions] = [[], []];
      const record = (kind, time, trigger, body) =>
        records.push({
          ...{ participant, id: `r${records.length}`, kind, time, received: time, trigger },
          body: JSON.stringify(body),
        });
      for (let point = 0; point < 36; point++) {
        const time = start + Math.floor(point / 6) * DAY + (9 + 2 * (point % 6)) * HOUR;
        const urge = 1 + random.below(5);
        const risk = 0.03 * urge ** 2;
        const outcome = Number(random.chance(risk));
        record('answers', time - MINUTE, 'random', {
          survey: 'moment',
          protocolVersion: 1,
          answers: { urge },
        });
        if (outcome) record('event', time + 20 * MINUTE, 'report', { event: 'lapse' });
        decisions.push(decision(participant, time, { risk, outcome, treated: random.below(2) }));
      }
      await db.insertInto('records').values(records).execute();
      await db.insertInto('decisions').values(decisions).execute();
    }
  });
  return people;
}
