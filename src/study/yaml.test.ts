import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../../e2e/support/files.ts';
import { readYaml } from './yaml.node.ts';

const TEXT = 'title: Café\r\n';
const saved = (bytes) => readYaml(join(folderWith({ 'study.yaml': bytes }), 'study.yaml'), 'Correct it.');

test.each([
  ['UTF-8 with a mark', Buffer.from(`\ufeff${TEXT}`)],
  ['UTF-16, little end first', Buffer.from(`\ufeff${TEXT}`, 'utf16le')],
  ['UTF-16, big end first', Buffer.from(`\ufeff${TEXT}`, 'utf16le').swap16()],
])('%s is read', async (_, bytes) => {
  expect(await saved(bytes)).toEqual({ title: 'Café' });
});

test('another encoding is refused, since its accents would be lost unseen', async () => {
  await expect(saved(Buffer.from(TEXT, 'latin1'))).rejects.toThrow('study.yaml: The file is not UTF-8');
});
