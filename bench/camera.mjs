import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { median } from '../dist/core/numbers.js';
import { CHROMIUM } from '../e2e/support/chromium.mjs';
import { serveModelsPage } from '../e2e/support/models-page/serve.mjs';
import { run, SHARED, unlit, WORK } from './harness.mjs';

const BACKBONE = join(SHARED, 'models/mobilenet_v2_1.0_224');
const TARGET = 24;
const SPELLS = 5;
const SPELL_MS = 3000;

const STATE = {
  participant: 'p',
  protocol: { baseline: [] },
  settings: { timezone: 'Europe/London' },
  events: [],
  models: { photos: { id: 'real', outputs: ['smoking', 'craving', 'permitted', 'outside'] } },
};

function trainedModel() {
  const [study, model] = [join(WORK, 'camera-study'), join(WORK, 'camera-model')];
  if (existsSync(join(model, 'model.json'))) return model;
  run(
    unlit(
      'simulate',
      '--out',
      study,
      ...'--people 8 --baseline-days 3 --after-days 0 --strength 1'.split(' '),
    ),
  );
  run(unlit('train', 'photos', study, '--out', model, '--backbone', BACKBONE, '--epochs', '4'));
  return model;
}

/** In the page. A frame counts when its heat map is drawn, and a delay is how late a timer runs. */
async function measure(milliseconds) {
  const pens = CanvasRenderingContext2D.prototype;
  const { putImageData } = pens;
  let [frames, delay] = [0, 0];
  pens.putImageData = function (...args) {
    frames++;
    putImageData.apply(this, args);
  };
  const started = performance.now();
  while (performance.now() - started < milliseconds) {
    const due = performance.now() + 10;
    await new Promise((resolve) => setTimeout(resolve, 10));
    delay = Math.max(delay, performance.now() - due);
  }
  pens.putImageData = putImageData;
  return { rate: (1000 * frames) / (performance.now() - started), delay };
}

export async function camera() {
  if (!existsSync(BACKBONE) || !CHROMIUM)
    return console.log(`\nSkipped the camera benchmark: it needs Chromium and ${BACKBONE}`);
  console.log('\nThe live camera: MobileNetV2 in Wasm in Chromium, with a camera of 30 frames a second');
  const site = await serveModelsPage(join(WORK, 'camera-page'), { real: trainedModel() });
  const browser = await chromium.launch({
    executablePath: CHROMIUM,
    args: ['--use-fake-device-for-media-stream=fps=30', '--use-fake-ui-for-media-stream'],
  });
  try {
    const page = await browser.newPage({ viewport: { width: 390, height: 844 } });
    await page.goto(site.url);
    await page.evaluate((state) => showLive(state), STATE);
    await page.getByRole('button', { name: 'Start the camera' }).click();
    await page.getByText('%').first().waitFor();
    // The browser is still compiling the Wasm at first.
    await page.waitForTimeout(SPELL_MS);
    const spells = [];
    while (spells.length < SPELLS) spells.push(await page.evaluate(measure, SPELL_MS));
    const rates = spells.map(({ rate }) => rate);
    const delay = Math.max(...spells.map((spell) => spell.delay));
    const spread = `${Math.min(...rates).toFixed(1)} to ${Math.max(...rates).toFixed(1)}`;
    console.log(
      `  ${median(rates).toFixed(1)} frames a second (${spread}); target ${TARGET}: ${median(rates) >= TARGET ? 'met' : 'missed'}`,
    );
    return console.log(`  The page’s longest delay was ${delay.toFixed(0)} ms`);
  } finally {
    await browser.close();
    site.close();
  }
}
