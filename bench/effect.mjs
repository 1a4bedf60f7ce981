import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Random } from '../dist/core/random.js';
import { here, peer, race, unlit, WORK } from './harness.mjs';

const RSCRIPT = process.env.BENCH_RSCRIPT ?? 'Rscript';

/** A simulated trial with no missing outcome, which MRTAnalysis would refuse. */
function decisionsFile(method, people, points) {
  const random = new Random(1, method);
  const lines = ['participant,time,available,probability,treated,outcome,home,risk'];
  for (let person = 1; person <= people; person++) {
    const level = random.uniform(0.1, 0.3);
    for (let time = 1; time <= points; time++) {
      const [available, home, risk] = [Number(random.chance(0.8)), random.below(2), random.uniform()];
      const probability = random.pick([0.4, 0.6]);
      const treated = available * random.chance(probability);
      const mean = (level + 0.2 * risk) * (treated ? 0.8 : 1);
      const outcome = method === 'emee' ? Number(random.chance(mean)) : random.normal(mean).toFixed(4);
      lines.push([person, time, available, probability, treated, outcome, home, risk.toFixed(4)].join());
    }
  }
  const file = join(WORK, `decisions-${method}-${people}.csv`);
  writeFileSync(file, `${lines.join('\n')}\n`);
  return file;
}

export function effect() {
  const hasR = spawnSync(RSCRIPT, ['-e', 'library(MRTAnalysis)']).status === 0;
  if (!hasR) console.log('\nR’s MRTAnalysis is not installed, so the only peer is a baseline in NumPy.');
  const note = (output) => {
    const [{ estimate, se }] = JSON.parse(output).effects;
    return `${estimate.toFixed(6)} ± ${se.toFixed(6)}`;
  };
  for (const [people, points] of [
    [40, 210],
    [200, 250],
    [1000, 250],
  ])
    for (const method of ['wcls', 'emee']) {
      const file = decisionsFile(method, people, points);
      const contenders = {
        Unlit: unlit('effect', file, '--json', '--moderators', 'home', '--controls', 'home,risk'),
        // It takes minutes on the largest.
        ...(hasR && people < 1000 && { MRTAnalysis: [RSCRIPT, here('peers/effect.R'), file, method] }),
        'pandas and NumPy': peer('effect.py', file, method),
      };
      const title = `${method.toUpperCase()} on a simulated trial of ${people} people with ${points} decision points each`;
      race(title, 2, contenders, { note });
    }
}
