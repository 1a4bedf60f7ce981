import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { beiweCsv, G, resting, zip64 } from '../importing/support.ts';
import { folderWith, ROOT } from '../support/files.ts';
import { blocksOf, TUTORIALS, within } from './markdown.ts';
import { terminalIn } from './shell.ts';

/** Lines too slow or too circular to run here, each with what does run it. */
const RUN_ELSEWHERE = {
  'npm start': 'e2e/demo.test.ts',
  'npm test': '.ci/run',
  'npm pack': 'e2e/install/package.test.ts',
  'ONNXRUNTIME_NODE_INSTALL=skip npm install path/to/unlit-0.1.0.tgz': 'e2e/install/sources.test.ts',
};

/** What the README takes its reader to have. The tutorials start from nothing. */
const OWN_DATA = {
  'download.zip': zip64({ 'ann/accelerometer/2024-05-13 12_00_00.csv': beiweCsv(resting(G, 600)) }),
  'diary.csv': 'ID;When\r\nann;13.05.2024 13:07\r\n',
};

/** A page's `sh` blocks, each with the `text` block that follows it, which is what it prints. */
function stepsOf(page) {
  const steps = [];
  for (const { lang, text } of within(blocksOf(page), 'code')) {
    if (lang === 'sh') steps.push({ script: text });
    else if (lang === 'text' && steps.length > 0 && !steps.at(-1).shown) steps.at(-1).shown = text;
    else throw new Error(`${page} has a block that is neither a command nor its output:\n${text}`);
  }
  return steps;
}

function isRunElsewhere({ script }) {
  return script.split('\n').every((line) => RUN_ELSEWHERE[line.replace(/\s+#.*/, '')]);
}

/** `…` alone on a line stands for any lines, and within one for any part of it. */
function patternOf(shown) {
  const lines = shown.split('\n').map((line) => {
    const literal = line.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
    return line === '…' ? '(?:.*\\n)*' : `${literal.replaceAll('…', '.*')}\\n`;
  });
  return new RegExp(`^${lines.join('')}$`);
}

const ALIAS = stepsOf('README.md').find(({ script }) => script.startsWith('alias unlit=')).script;

test.for(['README.md', ...TUTORIALS])('%s works as it is written', async (page) => {
  const run = terminalIn(folderWith(page === 'README.md' ? OWN_DATA : {}), ALIAS);
  const steps = stepsOf(page).filter((step) => !isRunElsewhere(step));
  expect(steps).not.toEqual([]);
  for (const { script, shown } of steps) {
    const { code, stdout, stderr } = await run(script);
    expect(code, `${script}\n${stderr}`).toBe(0);
    if (shown) expect.soft(stdout, script).toMatch(patternOf(shown));
  }
});

test('what is left to other tests has one', () => {
  expect(Object.values(RUN_ELSEWHERE).filter((file) => !existsSync(join(ROOT, file)))).toEqual([]);
});
