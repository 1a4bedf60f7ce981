import { Random } from '../../src/core/random.ts';

/**
 * A simulated trial that is hard on an estimator: people differ in level and in effect, the last
 * outcome moves both the next probability and the next outcome, and the treated answer more often.
 * `effect` is a difference, or with `binary` a log relative risk.
 */
export function trialPoints({ seed, binary, effect, slope = 0, people = 40, length = 50 }) {
  const random = new Random(seed, 'trial');
  const rows = [];
  for (let person = 0; person < people; person++) {
    const [level, own] = [random.uniform(-0.1, 0.1), random.uniform(-0.2, 0.2)];
    for (let time = 0, last = 0; time < length; time++) {
      const [available, home] = [random.chance(0.8), random.chance(0.4)].map(Number);
      const probability = available * (last > 0.5 ? 0.7 : 0.4);
      const treated = Number(random.chance(probability));
      const baseline = 0.25 + level + 0.1 * Number(last > 0.5) + 0.05 * home;
      const planted = effect + slope * home;
      const outcome = binary
        ? Number(random.chance(baseline * (treated ? Math.exp(planted) * (1 + own) : 1)))
        : 4 * baseline + treated * (planted + own) + random.exponential() - 1.5;
      const known = random.chance(treated ? 0.85 : 0.75) ? outcome : Number.NaN;
      rows.push({ person, time, available, probability, treated, outcome: known, last, home });
      last = outcome;
    }
  }
  return rows;
}

export function asPoints(rows) {
  const column = (name) => rows.map((row) => row[name]);
  const columns = Object.keys(rows[0]).map((name) => [name, column(name)]);
  return { ...Object.fromEntries(columns), covariates: new Map(columns) };
}

export function asCsv(rows) {
  const names = Object.keys(rows[0]);
  const lines = rows.map((row) => names.map((name) => (Number.isNaN(row[name]) ? '' : row[name])));
  return `${[names.map((name) => (name === 'person' ? 'participant' : name)), ...lines].join('\n')}\n`;
}
