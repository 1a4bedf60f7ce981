import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sigmoid } from '../dist/core/numbers.js';
import { Random } from '../dist/core/random.js';
import { DAY, HOUR, isoTime, MINUTE } from '../dist/core/time.js';
import { peer, race, SHARED, unlit, WORK } from './harness.mjs';

const ITEMS = Array.from({ length: 17 }, (_, index) => `item_${index}`);

/** Twelve surveys a day for 100 people over four weeks. Three of the items foretell a lapse. */
function simulatedSurveys(study) {
  const random = new Random(1);
  const [surveys, events] = [[`participant,time,${ITEMS}`], ['participant,time,event']];
  for (let person = 0; person < 100; person++) {
    const own = random.normal(-3, 0.7);
    for (let point = 0; point < 28 * 12; point++) {
      const time = Date.UTC(2025, 4, 5, 8) + Math.floor(point / 12) * DAY + (point % 12) * HOUR;
      const answers = ITEMS.map(() => random.below(11));
      surveys.push(`p${person},${isoTime(time)},${answers}`);
      if (random.chance(sigmoid(own + 0.2 * (answers[0] - 5) + 0.1 * (answers[1] - answers[2]))))
        events.push(`p${person},${isoTime(time + 30 * MINUTE)},lapse`);
    }
  }
  mkdirSync(study, { recursive: true });
  writeFileSync(join(study, 'surveys.csv'), surveys.join('\n'));
  writeFileSync(join(study, 'events.csv'), events.join('\n'));
}

function raceOn(title, study, folds) {
  const options = ['--sources', 'surveys', '--timezone', 'UTC', '--folds', `${folds}`];
  race(
    title,
    2,
    {
      Unlit: unlit('evaluate', 'risk', study, ...options, '--out', join(WORK, 'report')),
      'scikit-learn': peer('evaluate_risk.py', study, `${folds}`),
    },
    { note: (output) => `AUC ${output.match(/0\.\d{3}/)}` },
  );
}

export function risk() {
  const [emasens, simulated] = [join(SHARED, 'studies/emasens'), join(WORK, 'surveys')];
  if (existsSync(emasens))
    raceOn('Evaluate risk from the surveys of emasens, leaving one person out', emasens, 9);
  if (!existsSync(simulated)) simulatedSurveys(simulated);
  raceOn('Evaluate risk from 33,600 simulated surveys, 5 folds', simulated, 5);
}
