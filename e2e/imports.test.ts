import { expect, test } from 'vitest';
import { startNode } from './support/cli.ts';
import { folderWith } from './support/files.ts';

test.each([
  ['core/a.ts', "import type { B } from '../study/b.ts';", 'core may not import study'],
  ['neural/a.ts', "import {\n  b,\n} from '../core/b.node.ts';", 'may need Node'],
  ['signals/x/a.node.ts', "await import('../../api/b.node.ts');", 'signals may not import api'],
  ['signals/a.node.ts', "require('onnxruntime-node');", 'may load it'],
  ['web/a.ts', "import { b } from '../server/b.ts';", 'only types'],
])('the import check refuses %s with %j', async (file, code, message) => {
  const result = await startNode(['scripts/check-imports.mjs', folderWith({ [file]: code })]).done;
  expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
});

test('the export check names only what nothing uses', async () => {
  const folder = folderWith({ 'a.ts': 'export const used = 1;\nexport function dead() {}', 'b.ts': 'used;' });
  const { code, stderr } = await startNode(['scripts/check-exports.mjs', folder]).done;
  expect([code, stderr.match(/exports \w+/g)]).toEqual([1, ['exports dead']]);
});

test('every benchmark still finds what it imports', async () => {
  const { stderr } = await startNode(['bench/run.mjs', 'none']).done;
  expect(stderr).toMatch(/^The benchmarks are .*\bscale\b/);
});
